#!/usr/bin/env bats
# Random writes, truncates and reads, against the same on a plain folder. STEPS=N sets how many.

load helpers
load faults

STEPS=${STEPS:-500}

setup() {
    TIME_LIMIT=$((120 + STEPS / 20)) new_home
    mount_with_memory
}

# behaves_like_plain FILE SEED
behaves_like_plain() {
    "$BUILD_DIR/tests/faults/scribble" "$2" "$STEPS" "$1" "$WORK/model"
    cmp "$1" "$WORK/model"
    batonfs unmount
    cmp "$1" "$WORK/model"
    batonfs mount
    cmp "$1" "$WORK/model"
    store_is_sound
}

@test "an ordinary file answers random calls as a plain one does" {
    behaves_like_plain "$HANDOFFS/data.bin" "$SEED"
}

@test "so does one that was adopted, in a memory folder" {
    batonfs unmount
    seq 30000 | tee "$MEMORY/data.bin" >"$WORK/model"
    batonfs mount
    behaves_like_plain "$MEMORY/data.bin" $((SEED + 1))
}
