#include "store/text/secret_files.h"

#include <fnmatch.h>

#include "store/base/path.h"

static const char names[] =
    "@(.env|.env[._-]*|*.env|.envrc|.dev.vars|.netrc|_netrc|.pgpass|.my.cnf|.npmrc|.pypirc|"
    ".htpasswd|.git-credentials|.vault-token|kubeconfig|id_@(rsa|dsa|ecdsa|ed25519)*|"
    "?(.)@(secret|secrets|credentials)?(.@(json|yml|yaml|toml|ini|txt|properties))|"
    "client_secret*.json|service[_-]account*.json|"
    "*.@(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate|tfstate.backup))";

/* Files that only show the form, and public keys. */
static const char harmless[] = "*[._-]@(example|sample|template|dist|pub)?(.*)";

gboolean secret_files_match(const char *path)
{
    return fnmatch(names, path_name(path), FNM_EXTMATCH | FNM_CASEFOLD) == 0 &&
           fnmatch(harmless, path_name(path), FNM_EXTMATCH | FNM_CASEFOLD) != 0;
}
