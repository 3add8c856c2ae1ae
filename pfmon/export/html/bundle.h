/* SPDX-License-Identifier: MIT */
/* pfmon/web as the build bundled it.  Neither text holds anything that would end its element. */
#ifndef PFMON_EXPORT_HTML_BUNDLE_H
#define PFMON_EXPORT_HTML_BUNDLE_H

extern const char html_script[];
extern const char html_style[];

#endif /* PFMON_EXPORT_HTML_BUNDLE_H */
