#include "fs/mirror/take_in.h"

#include "fs/core/import.h"
#include "store/base/limits.h"
#include "store/base/path.h"
#include "store/db/content.h"
#include "store/text/distance.h"

gboolean take_in_keep_parents(struct mirror_state *mirror, const char *path, GError **error)
{
    if (!*path)
        return TRUE;

    g_autofree char *parent = path_parent(path);
    g_autoptr(DbPlain) row = db_plain_get(mirror->db, mirror->id, parent, error);
    if (!row)
        return FALSE;
    if (S_ISDIR(row->wanted.mode) || !S_ISDIR(row->copied.mode))
        return TRUE;

    struct tree_import folder = {
        .path = parent, .mode = row->copied.mode, .mtime = row->copied.mtime};
    return take_in_keep_parents(mirror, parent, error) &&
           tree_import(mirror->folder, &folder, time_now(), error);
}

static gboolean has_content(guint32 mode)
{
    return S_ISREG(mode) || S_ISLNK(mode);
}

/*
 * What an outside write started from, or NULL. After a crash it is unknown whether the copy in
 * progress had landed, and the write is nearer to the one that it found.
 */
static gboolean find_base(struct mirror_state *mirror, const struct db_plain *row, GBytes *written,
                          GBytes **base, GError **error)
{
    const struct db_plain_state *state = &row->copied;

    if (row->is_sending && written) {
        g_autoptr(GBytes) copied = db_content_get(mirror->db, row->copied.content, error);
        g_autoptr(GBytes) sent =
            copied ? db_content_get(mirror->db, row->sending.content, error) : NULL;

        if (!sent)
            return FALSE;
        if (text_line_distance(sent, written) < text_line_distance(copied, written))
            state = &row->sending;
    }
    if (!has_content(state->mode))
        return TRUE;
    *base = db_content_get(mirror->db, state->content, error);
    return *base != NULL;
}

static gboolean import(struct mirror_state *mirror, const struct db_plain *row,
                       const struct plain_file *file, GError **error)
{
    g_autoptr(GBytes) base = NULL;

    if (!find_base(mirror, row, file->content, &base, error))
        return FALSE;
    struct tree_import change = {.path = row->path,
                                 .mode = file->stat.mode,
                                 .content = file->content,
                                 .mtime = file->stat.mtime,
                                 .base = base,
                                 .provenance = file->labels};
    return (!change.mode || take_in_keep_parents(mirror, row->path, error)) &&
           tree_import(mirror->folder, &change, time_now(), error);
}

static gboolean record(struct mirror_state *mirror, struct db_plain *row,
                       const struct plain_file *file, gint64 content, GError **error)
{
    mirror_state_set_copied(
        row, (struct db_plain_state){file->stat.mode, content, file->stat.mtime}, &file->stat);
    return db_plain_save(mirror->db, mirror->id, row, error);
}

/* An outside delete loses to a write that was not copied yet. */
static gboolean take_absence(struct mirror_state *mirror, struct db_plain *row,
                             const struct plain_file *file, GError **error)
{
    gboolean ours = row->is_sending && !row->sending.mode;
    gboolean untouched;

    if (!mirror_state_agree(mirror, &row->wanted, &row->copied, &untouched, error))
        return FALSE;
    if (!ours && untouched && row->wanted.mode && !import(mirror, row, file, error))
        return FALSE;
    return record(mirror, row, file, 0, error);
}

/* A folder's new mtime alone is not worth undoing what was done to it through the mount. */
static gboolean folder_is_news(const struct db_plain *row, const struct plain_stat *stat)
{
    if (row->is_sending && S_ISDIR(row->sending.mode))
        return FALSE;
    if (!S_ISDIR(row->copied.mode))
        return TRUE;
    if (!S_ISDIR(row->wanted.mode))
        return FALSE;
    return stat->mode != row->copied.mode ||
           (row->wanted.mode == row->copied.mode &&
            row->wanted.mtime <= MAX(row->copied.mtime, stat->mtime));
}

static gboolean take_folder(struct mirror_state *mirror, struct db_plain *row,
                            const struct plain_file *file, GError **error)
{
    return (!folder_is_news(row, &file->stat) || import(mirror, row, file, error)) &&
           record(mirror, row, file, 0, error);
}

/* Whether the file has the type and the bytes of `state`. */
static gboolean holds(struct mirror_state *mirror, const struct plain_file *file,
                      const struct db_plain_state *state, gboolean *same, GError **error)
{
    *same = FALSE;
    if ((file->stat.mode & S_IFMT) != (state->mode & S_IFMT))
        return TRUE;

    g_autoptr(GBytes) bytes = db_content_get(mirror->db, state->content, error);
    *same = bytes && g_bytes_equal(bytes, file->content);
    return bytes != NULL;
}

/* Stores the file's bytes as the base of the next outside write, sharing the entry's if it can. */
static gboolean record_bytes(struct mirror_state *mirror, const char *path,
                             const struct plain_file *file, GError **error)
{
    g_autoptr(DbPlain) row = db_plain_get(mirror->db, mirror->id, path, error);

    if (!row)
        return FALSE;
    gint64 like = row->wanted.content ? row->wanted.content : row->copied.content;
    gint64 content = db_content_put(mirror->db, file->content, like, error);
    return content && record(mirror, row, file, content, error);
}

/* The bytes are those last copied, so at most the attributes are news. They undo no delete. */
static gboolean take_attributes(struct mirror_state *mirror, struct db_plain *row,
                                const struct plain_file *file, GError **error)
{
    if (file->stat.mode == row->copied.mode && file->stat.mtime == row->disk_mtime) {
        mirror_state_set_copied(row, row->copied, &file->stat);
        return db_plain_save(mirror->db, mirror->id, row, error);
    }
    return (!has_content(row->wanted.mode) || import(mirror, row, file, error)) &&
           record(mirror, row, file, row->copied.content, error);
}

static gboolean take_file(struct mirror_state *mirror, struct db_plain *row,
                          const struct plain_file *file, GError **error)
{
    gboolean same = FALSE;

    if (row->is_sending && !holds(mirror, file, &row->sending, &same, error))
        return FALSE;
    if (same && file->stat.mode == row->sending.mode)
        return record(mirror, row, file, row->sending.content, error);

    if (!holds(mirror, file, &row->copied, &same, error))
        return FALSE;
    if (same)
        return take_attributes(mirror, row, file, error);

    if (!holds(mirror, file, &row->wanted, &same, error))
        return FALSE;
    if (same && file->stat.mode == row->wanted.mode)
        return record(mirror, row, file, row->wanted.content, error);

    return import(mirror, row, file, error) && record_bytes(mirror, row->path, file, error);
}

/* What the mount does not show counts as absent, except that it goes with a deleted folder. */
static gboolean take_ignored(struct mirror_state *mirror, struct db_plain *row,
                             const struct plain_file *file, GError **error)
{
    g_autofree char *above = path_parent(row->path);
    g_autoptr(DbPlain) parent = db_plain_get(mirror->db, mirror->id, above, error);

    if (!parent)
        return FALSE;
    if (file->content && !S_ISDIR(parent->wanted.mode))
        return record_bytes(mirror, row->path, file, error);
    return !row->copied.mode || record(mirror, row, &(struct plain_file){0}, 0, error);
}

gboolean take_in_finding(struct mirror_state *mirror, const struct finding *finding, GError **error)
{
    g_autoptr(DbPlain) row = db_plain_get(mirror->db, mirror->id, finding->path, error);
    const struct plain_file *file = &finding->file;

    if (!row)
        return FALSE;
    if (!file->stat.mode)
        return take_absence(mirror, row, file, error);
    if (finding->ignored)
        return take_ignored(mirror, row, file, error);
    if (S_ISDIR(file->stat.mode))
        return take_folder(mirror, row, file, error);
    return take_file(mirror, row, file, error);
}
