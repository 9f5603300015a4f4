#include "store/db/stemmer.h"

#include "store/db/connection.h"
#include "store/db/query.h"

struct db_stemmer {
    fts5_tokenizer methods;
    Fts5Tokenizer *tokenizer;
};

/* FTS5 hands out its interface by writing to a pointer that is bound to this statement. */
static fts5_api *find_fts5(struct db *db, GError **error)
{
    fts5_api *api = NULL;
    g_auto(Query) query = query_start(db, "SELECT fts5(?)", "s", NULL);

    if (query.statement)
        sqlite3_bind_pointer(query.statement, 1, (void *)&api, "fts5_api_ptr", NULL);
    query_step(&query);
    return query_finish(&query, error) ? api : NULL;
}

struct db_stemmer *db_stemmer_new(struct db *db, GError **error)
{
    /* As for the tables in schema.c. */
    const char *arguments[] = {"unicode61", "remove_diacritics", "2", "categories",
                               "L* M* N* P* S* Co"};
    fts5_api *api = find_fts5(db, error);
    struct db_stemmer stemmer;
    void *porter;

    if (!api)
        return NULL;
    if (api->xFindTokenizer(api, "porter", &porter, &stemmer.methods) != SQLITE_OK ||
        stemmer.methods.xCreate(porter, arguments, G_N_ELEMENTS(arguments), &stemmer.tokenizer) !=
            SQLITE_OK) {
        error_set(error, EIO, "the store: cannot start SQLite's stemmer");
        return NULL;
    }
    return g_memdup2(&stemmer, sizeof stemmer);
}

void db_stemmer_free(struct db_stemmer *stemmer)
{
    stemmer->methods.xDelete(stemmer->tokenizer);
    g_free(stemmer);
}

static int append_stem(void *stems, int flags G_GNUC_UNUSED, const char *stem, int size,
                       int start G_GNUC_UNUSED, int end G_GNUC_UNUSED)
{
    g_string_append_c(g_string_append_len(stems, stem, size), ' ');
    return SQLITE_OK;
}

char *db_stemmer_stem(struct db_stemmer *stemmer, const char *words)
{
    GString *stems = g_string_new(" ");

    stemmer->methods.xTokenize(stemmer->tokenizer, stems, FTS5_TOKENIZE_DOCUMENT, words,
                               (int)strlen(words), append_stem);
    return g_string_free(stems, FALSE);
}
