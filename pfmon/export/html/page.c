// SPDX-License-Identifier: MIT
#include <zlib.h>

#include "export/html/bundle.h"
#include "export/html/page.h"

#define SHA256_SIZE 32

/* The policy names the one script and the one style that may take effect. */
static char *hash_of(const char *text)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	guint8 digest[SHA256_SIZE];
	gsize size = sizeof(digest);

	g_checksum_update(checksum, (const guchar *)text, -1);
	g_checksum_get_digest(checksum, digest, &size);
	return g_base64_encode(digest, size);
}

static void put_head(FILE *out)
{
	g_autofree char *script_hash = hash_of(html_script);
	g_autofree char *style_hash = hash_of(html_style);

	fprintf(out,
		"<head>\n"
		"<meta charset=\"utf-8\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
		"script-src 'sha256-%s'; style-src 'sha256-%s'; "
		"base-uri 'none'; form-action 'none'\">\n"
		"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		"<title>pfmon report</title>\n"
		"<style>%s</style>\n"
		"<script type=\"module\">%s</script>\n"
		"</head>\n",
		script_hash, style_hash, html_style, html_script);
}

static void put_block(FILE *out, const char *id, GBytes *bytes)
{
	uLongf size = compressBound(g_bytes_get_size(bytes));
	g_autofree Bytef *deflated = g_malloc(size);
	g_autofree char *text = NULL;

	/* With that much room it fails only for lack of memory, where GLib aborts too. */
	if (compress2(deflated, &size, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
		      Z_BEST_SPEED) != Z_OK)
		g_error("no memory to compress the report");
	text = g_base64_encode(deflated, size);
	fprintf(out, "<script type=\"application/octet-stream\" id=\"%s\">%s</script>\n", id, text);
}

void page_write(FILE *out, GBytes *json, GBytes *columns)
{
	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n", out);
	put_head(out);
	fputs("<body>\n<noscript>This report needs JavaScript. It makes no request.</noscript>\n",
	      out);
	put_block(out, "pfmon-report", json);
	put_block(out, "pfmon-columns", columns);
	fputs("</body>\n</html>\n", out);
}
