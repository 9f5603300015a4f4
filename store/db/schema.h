/* The tables, and the steps from each released schema to the next. For this folder only. */
#pragma once

#include "store/db/db.h"

/* Fails with ENOTSUP on a database that this release must not touch. Writes nothing. */
gboolean schema_inspect(struct db *db, gboolean *current, GError **error);

/* Brings the schema up to date, in one transaction. */
gboolean schema_migrate(struct db *db, GError **error);
