// SPDX-License-Identifier: MIT
#define ZLIB_CONST
#include <zlib.h>

#include "export/html/bundle.h"
#include "export/html/page.h"

#define SHA256_SIZE  32
#define MEMORY_LEVEL 7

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

static GBytes *compress_bytes(GBytes *bytes, int strategy)
{
	z_stream stream = { .next_in = g_bytes_get_data(bytes, NULL),
			    .avail_in = g_bytes_get_size(bytes) };
	Bytef *deflated;

	if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, MEMORY_LEVEL, strategy))
		g_error("no memory to compress the report");
	stream.avail_out = deflateBound(&stream, stream.avail_in);
	stream.next_out = deflated = g_malloc(stream.avail_out);
	if (deflate(&stream, Z_FINISH) != Z_STREAM_END ||
	    stream.total_in != g_bytes_get_size(bytes))
		g_error("the report is too large; narrow it with --rank, --from or --to");
	deflateEnd(&stream);
	return g_bytes_new_take(deflated, stream.total_out);
}

static void put_block(FILE *out, const char *id, GBytes *bytes, int strategy)
{
	g_autoptr(GBytes) deflated = compress_bytes(bytes, strategy);
	g_autofree char *text = g_base64_encode(g_bytes_get_data(deflated, NULL),
						g_bytes_get_size(deflated));

	fprintf(out, "<script type=\"application/octet-stream\" id=\"%s\">%s</script>\n", id, text);
}

void page_write(FILE *out, GBytes *json, GBytes *columns)
{
	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n", out);
	put_head(out);
	fputs("<body>\n<noscript>This report needs JavaScript. It makes no request.</noscript>\n",
	      out);
	put_block(out, "pfmon-report", json, Z_DEFAULT_STRATEGY);
	/* A column is either constant or noise, so looking for matches would only take time. */
	put_block(out, "pfmon-columns", columns, Z_RLE);
	fputs("</body>\n</html>\n", out);
}
