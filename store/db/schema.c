#include "store/db/schema.h"

#include "store/db/connection.h"
#include "store/db/query.h"

/* Paths and names are TEXT of any bytes, compared as bytes. Times are in nanoseconds. */
static const char first_schema[] =
    "CREATE TABLE folder ("
    "  id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, kind INTEGER NOT NULL,"
    "  paused INTEGER NOT NULL DEFAULT 0);"

    /* With a base: its first `head` bytes, then `data`, then as much of its end as makes `size`.
     * `cost` and `depth` sum up the chain of bases. */
    "CREATE TABLE content ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, size INTEGER NOT NULL, base INTEGER,"
    "  head INTEGER NOT NULL, cost INTEGER NOT NULL, depth INTEGER NOT NULL, data BLOB NOT NULL);"

    "CREATE TABLE session ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, kind INTEGER NOT NULL,"
    "  label TEXT NOT NULL, owner TEXT, provisional INTEGER NOT NULL, began INTEGER NOT NULL);"
    "CREATE INDEX session_by_owner ON session (owner, began);"

    "CREATE TABLE checkout ("
    "  id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, is_git INTEGER NOT NULL,"
    "  project TEXT NOT NULL, name TEXT NOT NULL, root TEXT NOT NULL, main_root TEXT NOT NULL,"
    "  birthmark TEXT, former_root TEXT);"

    /* A session at work in a checkout (0 for none). Unknown text is ''. */
    "CREATE TABLE origin ("
    "  id INTEGER PRIMARY KEY, session INTEGER NOT NULL, checkout INTEGER NOT NULL,"
    "  branch TEXT NOT NULL, head TEXT NOT NULL);"
    "CREATE INDEX origin_by_session ON origin (session, checkout);"

    "CREATE TABLE entry ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, folder INTEGER NOT NULL, path TEXT NOT NULL,"
    "  parent TEXT, mode INTEGER NOT NULL, size INTEGER NOT NULL, mtime INTEGER NOT NULL,"
    "  ctime INTEGER NOT NULL, content INTEGER, generation INTEGER NOT NULL,"
    "  role INTEGER NOT NULL, origin INTEGER, written INTEGER NOT NULL, claim INTEGER NOT NULL,"
    "  hint TEXT, taker INTEGER, taken INTEGER, former TEXT, UNIQUE (folder, path));"
    "CREATE INDEX entry_by_parent ON entry (folder, parent, path);"
    "CREATE INDEX entry_by_origin ON entry (origin);"
    "CREATE INDEX entry_by_role ON entry (folder, role, mtime);"
    "CREATE INDEX entry_undecided ON entry (folder) WHERE claim = 2;"
    "CREATE INDEX entry_by_taken ON entry (folder, taken) WHERE taken IS NOT NULL;"
    "CREATE INDEX entry_by_former ON entry (folder, former) WHERE former IS NOT NULL;"

    /* A path is spelt once however many versions it has. A NULL mtime equals the time. */
    "CREATE TABLE name ("
    "  id INTEGER PRIMARY KEY, folder INTEGER NOT NULL, path TEXT NOT NULL,"
    "  UNIQUE (folder, path));"
    "CREATE TABLE version ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, name INTEGER NOT NULL, action INTEGER NOT NULL,"
    "  time INTEGER NOT NULL, origin INTEGER, content INTEGER, mode INTEGER NOT NULL,"
    "  mtime INTEGER, other TEXT);"
    "CREATE INDEX version_by_name ON version (name);"

    /* What a session or process last saw of a path, and the newest version at that time. */
    "CREATE TABLE base ("
    "  folder INTEGER NOT NULL, path TEXT NOT NULL, holder TEXT NOT NULL,"
    "  content INTEGER NOT NULL, version INTEGER NOT NULL, time INTEGER NOT NULL,"
    "  was_read INTEGER NOT NULL, PRIMARY KEY (folder, path, holder)) WITHOUT ROWID;"

    /* `times` holds a little-endian time for each line of the notes. */
    "CREATE TABLE memory ("
    "  folder INTEGER PRIMARY KEY, notes INTEGER, times BLOB, mode INTEGER NOT NULL,"
    "  mtime INTEGER NOT NULL, mark TEXT NOT NULL, stale INTEGER NOT NULL, checkout INTEGER,"
    "  notice TEXT, notice_time INTEGER NOT NULL);"
    "CREATE TABLE topic ("
    "  entry INTEGER PRIMARY KEY REFERENCES entry ON DELETE CASCADE, name TEXT NOT NULL,"
    "  description TEXT NOT NULL, type TEXT NOT NULL, pinned INTEGER NOT NULL,"
    "  held_by INTEGER, held_since INTEGER NOT NULL);"
    "CREATE INDEX topic_held ON topic (held_by) WHERE held_by IS NOT NULL;"

    /* A passage's rowid is its entry's id << 20 | its number. `unindexed` lists the work to do. */
    "CREATE VIRTUAL TABLE passage USING fts5 ("
    "  folded, line UNINDEXED, start UNINDEXED, size UNINDEXED,"
    "  tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0);"
    "CREATE TABLE unindexed (entry INTEGER PRIMARY KEY);"

    /* The plain copy of a path: the state last copied, with the disk's signature for it, and the
     * state that is being copied. Mode 0 is absent; a NULL `sending_mode` is nothing under way. */
    "CREATE TABLE plain ("
    "  folder INTEGER NOT NULL, path TEXT NOT NULL, dirty INTEGER NOT NULL DEFAULT 1,"
    "  copied_mode INTEGER NOT NULL DEFAULT 0, copied_content INTEGER,"
    "  copied_mtime INTEGER NOT NULL DEFAULT 0, disk_inode INTEGER NOT NULL DEFAULT 0,"
    "  disk_size INTEGER NOT NULL DEFAULT 0, disk_mtime INTEGER NOT NULL DEFAULT 0,"
    "  disk_ctime INTEGER NOT NULL DEFAULT 0, sending_mode INTEGER, sending_content INTEGER,"
    "  PRIMARY KEY (folder, path)) WITHOUT ROWID;"
    "CREATE INDEX plain_dirty ON plain (folder, path) WHERE dirty;";

static const char repository_and_teams[] =
    /* As uncommitted_encode() writes it; NULL if unknown. */
    "ALTER TABLE origin ADD COLUMN uncommitted TEXT;"
    "CREATE INDEX entry_handoffs ON entry (folder, mtime) WHERE role IN (1, 2);"
    "CREATE INDEX topic_by_type ON topic (type);"

    /* Where a checkout stood when a session was first seen in it. */
    "CREATE TABLE visit ("
    "  session INTEGER NOT NULL, checkout INTEGER NOT NULL, head TEXT NOT NULL,"
    "  time INTEGER NOT NULL, PRIMARY KEY (session, checkout)) WITHOUT ROWID;"

    /* `state` is a JSON object and `todos` a JSON array. */
    "CREATE TABLE checkpoint ("
    "  checkout INTEGER NOT NULL, session INTEGER NOT NULL, state TEXT, todos TEXT, summary TEXT,"
    "  active INTEGER NOT NULL, ended INTEGER NOT NULL, closed INTEGER NOT NULL,"
    "  taken INTEGER NOT NULL, branch TEXT, head TEXT, uncommitted TEXT, patch INTEGER,"
    "  PRIMARY KEY (checkout, session));"

    /* Who gave an answer and who was told it, as origins. Its text is in a memory folder. */
    "CREATE TABLE answer ("
    "  key TEXT PRIMARY KEY, author INTEGER, taker INTEGER, time INTEGER NOT NULL) WITHOUT ROWID;"

    "CREATE TABLE claim ("
    "  checkout INTEGER NOT NULL, session INTEGER NOT NULL, name TEXT NOT NULL,"
    "  pattern TEXT NOT NULL, time INTEGER NOT NULL, active INTEGER NOT NULL,"
    "  PRIMARY KEY (session, checkout, name, pattern));";

static const char sync_and_secrets[] =
    "CREATE TABLE sync ("
    "  id INTEGER PRIMARY KEY, url TEXT, branch TEXT, anchors TEXT, sending TEXT,"
    "  fetched INTEGER NOT NULL, pushed INTEGER NOT NULL, error TEXT);"

    /* What the remote has of a file; or with `sending`, what it is about to have. */
    "CREATE TABLE shared ("
    "  folder INTEGER NOT NULL, name TEXT NOT NULL, sending INTEGER NOT NULL, path TEXT NOT NULL,"
    "  blob TEXT, content INTEGER, PRIMARY KEY (folder, name, sending)) WITHOUT ROWID;"

    /* How many versions of a path a remote has had. */
    "CREATE TABLE exposure ("
    "  folder INTEGER NOT NULL, path TEXT NOT NULL, count INTEGER NOT NULL, time INTEGER NOT NULL,"
    "  PRIMARY KEY (folder, path)) WITHOUT ROWID;"

    "CREATE TABLE held ("
    "  folder INTEGER NOT NULL, path TEXT NOT NULL, content INTEGER NOT NULL,"
    "  line INTEGER NOT NULL, reason TEXT NOT NULL, PRIMARY KEY (folder, path)) WITHOUT ROWID;"

    /* The projects that a checkout was of before its remote changed. */
    "CREATE TABLE former_project ("
    "  checkout INTEGER NOT NULL, project TEXT NOT NULL,"
    "  PRIMARY KEY (checkout, project)) WITHOUT ROWID;"

    "CREATE TABLE machine ("
    "  branch TEXT PRIMARY KEY, tip TEXT NOT NULL, heard INTEGER NOT NULL,"
    "  noted INTEGER NOT NULL) WITHOUT ROWID;";

/* Whom the file belonged to, which a rename, an append or a deletion does not change. */
static const char authors_of_versions[] =
    "ALTER TABLE version ADD COLUMN author INTEGER;"
    "ALTER TABLE version ADD COLUMN hint TEXT;"
    "UPDATE version SET author = (SELECT p.origin FROM version p WHERE p.name = version.name"
    "  AND p.id <= version.id AND p.content NOT NULL ORDER BY p.id DESC LIMIT 1);";

static const char guards_against_loss[] =
    /* A change that looks like an accident, and is not sent until the user has `confirmed` the
     * versions up to that id. `base` is the older content that the file went back to. */
    "CREATE TABLE waiting ("
    "  folder INTEGER NOT NULL, path TEXT NOT NULL, base INTEGER, confirmed INTEGER,"
    "  PRIMARY KEY (folder, path)) WITHOUT ROWID;"

    /* Another key of the same project, as in struct checkout; or NULL. */
    "ALTER TABLE checkout ADD COLUMN alias TEXT;"

    /* What a program of a session was served of a path, and the newest version at that time. */
    "ALTER TABLE base RENAME TO old_base;"
    "CREATE TABLE base ("
    "  id INTEGER PRIMARY KEY, folder INTEGER NOT NULL, path TEXT NOT NULL,"
    "  session INTEGER NOT NULL, program TEXT NOT NULL, process TEXT NOT NULL,"
    "  kind INTEGER NOT NULL, content INTEGER NOT NULL, version INTEGER NOT NULL);"
    "CREATE INDEX base_by_session ON base (session, folder, path);"
    "INSERT INTO base SELECT NULL, folder, path, substr(holder, 9), '', '', 2 - was_read, content,"
    "  version FROM old_base WHERE holder LIKE 'session %' ORDER BY time;"
    "DROP TABLE old_base;"

    "ALTER TABLE memory ADD COLUMN git INTEGER NOT NULL DEFAULT 0;";

static const char taking_and_closing[] =
    /* A consumed handoff is closed unless it is `held`, as all from before this step are. */
    "ALTER TABLE entry ADD COLUMN held INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE entry ADD COLUMN place TEXT;"
    "ALTER TABLE shared ADD COLUMN held INTEGER NOT NULL DEFAULT 0;"
    "DROP INDEX entry_by_taken;"
    "CREATE INDEX entry_held ON entry (folder, taken) WHERE held;"

    /* As struct db_taking. */
    "CREATE TABLE taking ("
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  entry INTEGER NOT NULL REFERENCES entry ON DELETE CASCADE, origin INTEGER NOT NULL,"
    "  process TEXT, taker INTEGER NOT NULL, way INTEGER NOT NULL, time INTEGER NOT NULL,"
    "  seen INTEGER NOT NULL, head TEXT NOT NULL, stage INTEGER NOT NULL,"
    "  continued INTEGER NOT NULL, wish INTEGER NOT NULL);"
    "CREATE INDEX taking_by_entry ON taking (entry);"
    "CREATE INDEX taking_by_origin ON taking (origin);"
    "CREATE INDEX taking_live ON taking (process) WHERE stage < 2;"

    /* As struct db_delivery. `whole` and `listed` hold ids of entries, like " 3 7 ". */
    "CREATE TABLE delivery ("
    "  session INTEGER NOT NULL, process TEXT NOT NULL, way INTEGER NOT NULL,"
    "  whole TEXT NOT NULL, listed TEXT NOT NULL, time INTEGER NOT NULL, bytes INTEGER NOT NULL,"
    "  PRIMARY KEY (session, process, way, whole, listed)) WITHOUT ROWID;"
    "CREATE INDEX delivery_by_process ON delivery (process, way);";

static const char use_of_topics[] =
    /* When a session was last shown the topic of that name, and that time as the index knows it. */
    "CREATE TABLE topic_read ("
    "  name INTEGER NOT NULL REFERENCES name ON DELETE CASCADE, session INTEGER NOT NULL,"
    "  time INTEGER NOT NULL, ranked INTEGER, PRIMARY KEY (name, session)) WITHOUT ROWID;"
    "CREATE INDEX topic_read_unranked ON topic_read (name) WHERE ranked IS NOT time;"

    /* NULL until the topic has been summarized anew. Its reads count from `held_since`. */
    "ALTER TABLE topic ADD COLUMN superseded INTEGER;"
    "UPDATE topic SET held_since = strftime('%s') * 1000000000 WHERE held_by IS NULL;"
    "UPDATE memory SET stale = 3;";

/* The memory folder that the settings in a project's folder name. */
static const char named_folders[] =
    "CREATE TABLE named_folder (project TEXT PRIMARY KEY, path TEXT NOT NULL) WITHOUT ROWID;";

/* A text that a conversation has been given, as a hash of each of its words. */
static const char given_texts[] =
    "CREATE TABLE given ("
    "  id INTEGER PRIMARY KEY, session INTEGER NOT NULL, subagent TEXT NOT NULL,"
    "  key INTEGER NOT NULL, imported INTEGER NOT NULL, sketch BLOB NOT NULL,"
    "  UNIQUE (session, subagent, key));";

/* See passage.h. The words are parted before FTS5 sees them, so it parts them only at spaces. */
#define STEMS "tokenize = \"porter unicode61 remove_diacritics 2 categories 'L* M* N* P* S* Co'\""
static const char search_by_stems[] =
    "DROP TABLE passage;"
    "CREATE VIRTUAL TABLE passage USING fts5 ("
    "  words, heading, topic UNINDEXED, line UNINDEXED, text UNINDEXED, " STEMS ");"
    "CREATE TABLE part (id INTEGER PRIMARY KEY, digest TEXT NOT NULL);"
    "CREATE VIRTUAL TABLE part_words USING fts5 (words, content = '', " STEMS ");"
    "INSERT INTO passage (passage, rank) VALUES ('automerge', 0);"
    "INSERT INTO part_words (part_words, rank) VALUES ('automerge', 0);"
    "INSERT OR IGNORE INTO unindexed SELECT id FROM entry WHERE role != 0;";

static const char work_in_slices[] =
    /* Whether a content is in use can be asked without reading a large table. */
    "CREATE INDEX content_by_base ON content (base) WHERE base NOT NULL;"
    "CREATE INDEX entry_by_content ON entry (content) WHERE content NOT NULL;"
    "CREATE INDEX version_by_content ON version (content) WHERE content NOT NULL;"
    "CREATE INDEX plain_by_copied ON plain (copied_content) WHERE copied_content NOT NULL;"
    "CREATE INDEX plain_by_sending ON plain (sending_content) WHERE sending_content NOT NULL;"
    "CREATE INDEX shared_by_content ON shared (content) WHERE content NOT NULL;"
    "CREATE INDEX shared_by_path ON shared (folder, path);"

    /* A subfolder that has been renamed, though some of its entries have yet to follow. */
    "CREATE TABLE move (folder INTEGER PRIMARY KEY, source TEXT NOT NULL, target TEXT NOT NULL);"

    /* The file that was made at the first time took the place of a store made at the second. */
    "CREATE TABLE birth (id INTEGER PRIMARY KEY, file INTEGER NOT NULL, store INTEGER NOT NULL);";

/* Step N takes a store from schema N to N + 1. A released step never changes. */
static const char *const steps[] = {
    first_schema,        repository_and_teams, sync_and_secrets, authors_of_versions,
    guards_against_loss, taking_and_closing,   use_of_topics,    named_folders,
    given_texts,         search_by_stems,      work_in_slices,
};

gboolean schema_inspect(struct db *db, gboolean *current, GError **error)
{
    gint64 version, application, tables;

    if (!query_value(db, &version, error, "PRAGMA user_version", "") ||
        !query_value(db, &application, error, "PRAGMA application_id", "") ||
        !query_value(db, &tables, error, "SELECT count(*) FROM sqlite_master", ""))
        return FALSE;
    if (tables > 0 && application != APPLICATION_ID)
        return failure(error, ENOTSUP, "not a batonfs store; move it away");
    if (version < 0 || version > (gint64)G_N_ELEMENTS(steps))
        return failure(error, ENOTSUP,
                       "written by a newer batonfs (schema %d, this one knows %d); upgrade batonfs",
                       (int)version, (int)G_N_ELEMENTS(steps));
    *current = version == G_N_ELEMENTS(steps);
    return TRUE;
}

static gboolean run_steps(struct db *db, GError **error)
{
    g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                             APPLICATION_ID, (int)G_N_ELEMENTS(steps));
    gint64 version;

    if (!query_value(db, &version, error, "PRAGMA user_version", ""))
        return FALSE;
    for (gsize step = (gsize)version; step < G_N_ELEMENTS(steps); step++)
        if (!query_script(db, steps[step], error))
            return FALSE;
    return query_script(db, stamp, error);
}

gboolean schema_migrate(struct db *db, GError **error)
{
    return db_begin(db, DB_DURABLE, error) && db_end(db, run_steps(db, error), error);
}
