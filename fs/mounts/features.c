#include "fs/mounts/features.h"

#include "fs/baton/briefing.h"
#include "fs/baton/feature.h"
#include "fs/handoffs/rules.h"
#include "fs/history/search.h"
#include "fs/memory/rules.h"
#include "fs/recall/recall.h"
#include "fs/review/read_remark.h"

const struct feature *const all_features[] = {
    &handoffs_feature,    &memory_feature,   &baton_feature,  &search_feature,
    &read_remark_feature, &briefing_feature, &recall_feature, NULL,
};
