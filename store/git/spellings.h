/* A remote as it is written, and as git and ssh rewrite it. For this folder only. */
#pragma once

#include "store/git/repository.h"

/* Both are as url_normalise() gives them. */
typedef struct spellings {
    char *common; /* the one that other machines are the likeliest to share */
    char *other;  /* or NULL */
} Spellings;

struct remote_url {
    const char *url;
    const char *root; /* that a relative one starts from */
    const char *home;
    struct repository *repository;
    const char *common_dir;
};

struct spellings spellings_find(const struct remote_url *remote, struct file_stamps *file_stamps);

void spellings_clear(struct spellings *spellings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spellings, spellings_clear)
