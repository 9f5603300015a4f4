#include "fs/recall/recall.h"

#include "fs/recall/given.h"

const struct feature recall_feature = {
    .text_read = given_note_read,
    .text_written = given_note_write,
    .sweep = given_prune,
};
