#!/usr/bin/env bats
# What history costs on disk. APPENDS=N sets how many versions are made.

load helpers

APPENDS=${APPENDS:-2500}

setup() {
    TIME_LIMIT=600 new_home
}

store_size() {
    cat "$HOME"/.local/share/batonfs/store.db* | wc -c
}

@test "thousands of one-line appends take no more than ten times the file's size" {
    mount_with_memory
    batonfs unmount
    empty=$(store_size)
    batonfs mount
    # Each sync makes a version, as a close would, in fewer requests.
    perl -MIO::Handle -e 'open(my $log, ">>", shift) or die $!;
        syswrite($log, "- fact $_, which took a while to find\n") && $log->sync or die $!
            for 1 .. shift' "$MEMORY/log.md" "$APPENDS"
    prints "$APPENDS" count ls "$MEMORY/.baton/history/log.md"
    batonfs search --all "fact $((APPENDS - 1))"
    batonfs unmount
    size=$(stat -c %s "$MEMORY/log.md")
    grown=$(($(store_size) - empty))
    echo "# the file has $size bytes, and the store grew by $grown" >&3
    ((grown <= 10 * size))
}
