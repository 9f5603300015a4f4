#!/usr/bin/env bats
# Backups of the home folder that keep to one filesystem, and so skip the mounts.

load helpers
load faults

# Loses the home folder, and puts the backup in its place.
put_back() {
    batonfs unmount
    find "$HOME" -mindepth 1 -delete
    rsync -a "$1/" "$HOME/"
}

@test "a restored backup has every file, with its history" {
    mount_with_memory
    hand_off a Done
    pick_up b
    hand_off a Waiting 'the body'
    write_topic "$MEMORY/deploy.md" 'old releases'
    write_topic "$MEMORY/deploy.md" releases
    session a 'seq -f "- Note %g." 300 >>"$MEMORY/MEMORY.md"; mkdir "$MEMORY/sub"'
    ln -s ../deploy.md "$MEMORY/sub/link"
    copy_is_complete
    before=$(describe_tree "$HANDOFFS" && describe_tree "$MEMORY")
    rsync -ax "$HOME/" "$WORK/backup/"
    put_back "$WORK/backup"
    prints '' ls -A "$HANDOFFS"

    batonfs mount
    equal "$(describe_tree "$HANDOFFS" && describe_tree "$MEMORY")" "$before"
    lacks "$(batonfs log)" deleted
    batonfs unmount
    equal "$(describe_tree "$HANDOFFS" && describe_tree "$MEMORY")" "$before"
    contains "$(batonfs log -p "$MEMORY/deploy.md")" 'old releases'
}

@test "what an agent writes into a restored folder before the mount joins the rest" {
    mount_with_memory
    write_topic "$MEMORY/deploy.md" releases
    session a 'echo "- an old note" >>"$MEMORY/MEMORY.md"'
    copy_is_complete
    rsync -ax "$HOME/" "$WORK/backup/"
    put_back "$WORK/backup"
    echo '- a new note' >"$MEMORY/MEMORY.md"
    batonfs mount
    has_text "$MEMORY/deploy.md" releases
    has_text "$MEMORY/MEMORY.md" '- an old note'
    has_text "$MEMORY/MEMORY.md" '- a new note'
}

@test "a backup can be restored into a home folder of another name" {
    mount_with_memory
    hand_off a Waiting 'the body'
    write_topic "$MEMORY/deploy.md" releases
    copy_is_complete
    rsync -ax "$HOME/" "$WORK/backup/"
    batonfs unmount
    cd /
    rm -r "$HOME"
    HOME+=.new
    rsync -a "$WORK/backup/" "$HOME/"
    batonfs mount
    has_text "$HOME"/.claude/handoffs/*_waiting.md 'the body'
    has_text "$HOME/.claude/projects/-work-app/memory/deploy.md" releases
}

@test "a backup that is taken under load has every file that was written before it began" {
    batonfs mount
    for n in {1..20}; do head -c 300K /dev/urandom >"$HANDOFFS/early-$n.bin"; done
    (cd "$HANDOFFS" && sha256sum early-*) >"$WORK/sums"
    # Enough for several checkpoints while the store is read, which the limit draws out.
    session a 'for ((n = 0; ; n++)); do
        [[ ! -e $WORK/stop ]] || exit 0
        head -c 200K /dev/urandom >"$HANDOFFS/late-$((n % 30)).bin"
        sleep 0.01
    done' 3>&- &
    writer=$!
    rsync -ax --bwlimit=20M "$HOME/" "$WORK/backup/"
    touch "$WORK/stop"
    wait "$writer"
    put_back "$WORK/backup"

    store_is_sound
    batonfs mount
    (cd "$HANDOFFS" && sha256sum --quiet -c "$WORK/sums")
}
