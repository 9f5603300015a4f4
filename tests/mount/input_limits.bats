#!/usr/bin/env bats
# Past a limit the write itself is refused, since few programs look at what close() returns.

load helpers

setup() {
    new_home
    mount_with_memory
}

# write_at FILE OFFSET: writes one byte there, and prints write()'s error, if any.
write_at() {
    perl -e 'open my $file, "+<", $ARGV[0] or die $!;
             sysseek $file, $ARGV[1], 0;
             syswrite $file, "x" or print $!' "$@"
}

# nest TEXT COUNT
nest() {
    perl -e 'print $ARGV[0] x $ARGV[1]' -- "$@"
}

@test "a write past 64 MiB is refused at once, and the file stays as it was" {
    for file in "$HANDOFFS/plain.txt" "$HANDOFFS/handoff.md" "$MEMORY"/{topic,MEMORY}.md; do
        echo kept >"$file"
        prints 'File too large' write_at "$file" $((64 << 20))
        fails_with 'File too large' truncate -s $(((64 << 20) + 1)) "$file"
        prints kept head -n 1 "$file"
    done
    prints 'File too large' write_at "$LATEST" $((64 << 20))
}

@test "a file of exactly 64 MiB is stored, and an append to it is refused at the write" {
    truncate -s 64M "$HANDOFFS/full.bin"
    prints 'File too large' perl -e 'open my $file, ">>", $ARGV[0] or die $!;
                                     syswrite $file, "x" or print $!' "$HANDOFFS/full.bin"
    prints $((64 << 20)) stat -c %s "$HANDOFFS/full.bin"
}

@test "open files that together pass 512 MiB are refused at the write, until one closes" {
    # They are unlinked, so that closing them stores nothing.
    prints 'No space left on device, then room' perl -e '
        my @files = map {
            open my $file, ">", "$ARGV[0]/$_" or die $!;
            unlink "$ARGV[0]/$_";
            $file
        } 0 .. 8;
        truncate $_, 64 << 20 or die $! for @files[1 .. 8];
        syswrite $files[0], "x" or print $!;
        close $files[1];
        select undef, undef, undef, 0.02 until syswrite $files[0], "x";
        print ", then room"' "$HANDOFFS"
}

@test "a path too deep or too long is refused when it is made, and the rest mounts again" {
    mkdir -p "$HANDOFFS/$(nest d/ 63)"
    echo deep >"$HANDOFFS/$(nest d/ 63)file"
    fails_with 'File name too long' mkdir -p "$HANDOFFS/$(nest d/ 65)"
    fails_with 'File name too long' touch "$HANDOFFS/$(nest n 256)"
    fails_with 'File name too long' mkdir -p "$HANDOFFS/$(nest "$(nest n 250)/" 9)"

    mkdir -p "$HANDOFFS/outer/inner"
    fails_with 'File name too long' mv "$HANDOFFS/d" "$HANDOFFS/outer/inner"

    remount
    is_mounted "$HANDOFFS"
    holds "$HANDOFFS/$(nest d/ 63)file" deep
}

@test "a handoff with the longest name is still consumed, under a name that fits" {
    session a 'echo "# Long name" >"$1"' "$HANDOFFS/$(nest é 126).md"
    contains "$(pick_up b)" '# Long name'
    prints '' pending
    consumed | iconv -f UTF-8 -t UTF-8 | grep '_done\.md$'
}

@test "Markdown and YAML of any depth are stored and served by the same server" {
    local server

    server=$(status_of .server_pid)
    for opener in '> ' '- ' '[' '*a **b ' '[a](<' '{a: '; do
        nest "$opener" 20000 >"$WORK/nested"
        { printf -- '---\nname: ' && cat "$WORK/nested" && printf '\n---\n'; } >"$WORK/yaml"
        for text in nested yaml; do
            cp "$WORK/$text" "$MEMORY/topic.md"
            cp "$WORK/$text" "$MEMORY/MEMORY.md"
            session a 'cp "$1" "$LATEST"' "$WORK/$text"
            index_fits "$MEMORY/MEMORY.md"
            pick_up b >/dev/null
            cmp "$WORK/$text" "$MEMORY/topic.md"
        done
    done
    prints "$server" status_of .server_pid
}

@test "YAML aliases are not expanded" {
    {
        printf '%s\n' --- 'description: still read' 'a0: &a0 [x, x]'
        for i in {1..60}; do echo "a$i: &a$i [*a$((i - 1)), *a$((i - 1))]"; done
        echo ---
    } >"$MEMORY/topic.md"
    has_text "$MEMORY/MEMORY.md" 'still read'
}

@test "a huge handoff is pointed to, within the budget, and stays pending and whole" {
    { echo '# Huge' && nest $'Another line of the log.\n' 400000; } >"$WORK/huge"
    session a 'cp "$WORK/huge" "$LATEST"'
    hand_off b Small

    pick_up c >"$WORK/shown"
    (($(wc -c <"$WORK/shown") <= 24000))
    has_text "$WORK/shown" '# Small'
    has_text "$WORK/shown" _huge.md
    cmp "$WORK/huge" "$HANDOFFS/$(pending)"
}

@test "a huge line in a topic or in the notes is kept, and the index stays within its budget" {
    { nest 'word ' 400000 && echo; } >"$WORK/line"
    cp "$WORK/line" "$MEMORY/topic.md"
    session a '{ echo "- small"; cat "$WORK/line"; } >"$MEMORY/MEMORY.md"'

    index_fits "$MEMORY/MEMORY.md"
    has_text "$MEMORY/MEMORY.md" '- small'
    cmp "$WORK/line" "$MEMORY/topic.md"
    grep -h '^word' "$MEMORY"/MEMORY-*.md | cmp - "$WORK/line"
}

@test "an index of over 100,000 lines is refused at the write, and the notes stay" {
    echo '- kept' >"$MEMORY/MEMORY.md"
    prints 'File too large' perl -e 'open my $file, ">>", $ARGV[0] or die $!;
                                     syswrite $file, "\n" x 100001 or print $!' "$MEMORY/MEMORY.md"
    holds "$MEMORY/MEMORY.md" '- kept'
}
