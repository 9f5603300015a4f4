/* One spelling for all the URLs of a remote. For this folder only. */
#pragma once

/* "host/path", or "file:///path" for a remote on this machine, where it may be relative to `root`.
 */
char *url_normalise(const char *url, const char *root);
