#!/usr/bin/env bats
# MEMORY.md: generated from notes and topics, writable, and always within budget.

load helpers

setup() {
    new_home
    mkdir -p "$MEMORY"
    INDEX=$MEMORY/MEMORY.md
}

# The index and the pages that it links to, one after the other.
index_and_pages() (
    cd "$MEMORY" || exit
    allowing 1 grep -oP '\]\(\KMEMORY-\d+\.md(?=\))' MEMORY.md | sort -u | xargs cat MEMORY.md
)

# 1,200 lines, in 60 sections.
long_index() {
    for section in {1..60}; do
        echo "## Subject $section"
        seq -f "- fact $section.%g, which somebody once had to find out the hard way" 18
        echo
    done
}

@test "a 1,200-line index with 300 topics is within both budgets, and nothing is out of reach" {
    long_index >"$INDEX"
    for n in {1..300}; do write_topic "$MEMORY/topic-$n.md" "subject number $n"; done
    mount_with_memory
    for _ in mounted remounted; do
        index_fits "$INDEX"
        index_and_pages >"$WORK/all"
        equal "$(grep '^- fact' "$WORK/all" | sort)" "$(long_index | grep '^- fact' | sort)"
        equal "$(grep -o '^## Subject.*' "$WORK/all" | sort -u | wc -l)" 60
        equal "$(grep -o '(topic-[0-9]*\.md)' "$WORK/all" | sort)" \
            "$(printf '(topic-%s.md)\n' {1..300} | sort)"
        remount
    done
}

@test "an index of few but long lines is kept within the character budget" {
    for n in {1..100}; do printf -- '- fact %s %0400d\n' "$n" 0; done >"$INDEX"
    mount_with_memory
    index_fits "$INDEX"
    prints 100 grep -c '^- fact' <(index_and_pages)
}

@test "index_lines and index_chars set the budgets" {
    configure memory index_lines=40 index_chars=3000
    seq -f '- fact %g' 100 >"$INDEX"
    mount_with_memory
    index_fits "$INDEX" 40 3000
    prints 100 grep -c '^- fact' <(index_and_pages)
}

@test "an index that fits and links every topic is served byte for byte" {
    write_topic "$MEMORY/build.md" 'how to build'
    printf '# Notes\r\n\r\n\r\n* odd   spacing \n- [Build](build.md) — my own hook' >"$WORK/index"
    cp "$WORK/index" "$INDEX"
    mount_with_memory
    cmp "$WORK/index" "$INDEX"
}

@test "a topic is on the index from when it is written until it is removed" {
    mount_with_memory
    write_topic "$MEMORY/deploy.md" 'how releases go out'
    has_text "$INDEX" '(deploy.md)'
    has_text "$INDEX" 'how releases go out'
    write_topic "$MEMORY/build.md" 'how to build'
    rm "$MEMORY/deploy.md"
    lacks "$(<"$INDEX")" deploy.md
    rm "$MEMORY/build.md"
    refute test -e "$INDEX"
}

@test "the index takes appends, rewrites and sed -i, and generated lines do not become notes" {
    mount_with_memory
    write_topic "$MEMORY/deploy.md" 'how releases go out'
    session a 'cd "$MEMORY"; echo "- first note" >>MEMORY.md'
    session b 'cd "$MEMORY"; text=$(cat MEMORY.md)
               printf -- "- second note\n%s\n" "$text" >MEMORY.md'
    session c 'cd "$MEMORY"; sed -i "s/first note/edited note/" MEMORY.md'
    rm "$MEMORY/deploy.md"
    equal "$(grep . "$INDEX")" $'- second note\n- edited note'
}

@test "writing past the budget moves notes to pages, which are listed and can be edited" {
    mount_with_memory
    seq -f '- fact %g.' 400 >"$WORK/index"
    session a 'cp "$WORK/index" "$MEMORY/MEMORY.md"'
    index_fits "$INDEX"
    contains "$(ls "$MEMORY")" MEMORY-2.md

    line=$(grep -m1 '^- fact' "$MEMORY/MEMORY-2.md")
    session b 'sed -i "/^$1\$/d" "$MEMORY/MEMORY-2.md"' "$line"
    equal "$(index_and_pages | grep '^- fact' | sort)" \
        "$(grep -vxF -- "$line" "$WORK/index" | sort)"
}

@test "page numbers skip a file of the user's own" {
    long_index >"$INDEX"
    echo 'my own second file' >"$MEMORY/MEMORY-2.md"
    mount_with_memory
    holds "$MEMORY/MEMORY-2.md" 'my own second file'
    prints 1080 grep -c '^- fact' <(index_and_pages)
}

@test "an agent writes a topic and then its own line, and the topic is linked once" {
    echo '# Memory' >"$INDEX"
    mount_with_memory
    start_agent one
    agent one read "$INDEX"
    agent one write "$MEMORY/deploy.md" $'---\ndescription: releases\n---\nUse the script.\n'
    prints '# Memory' agent one read "$INDEX"
    agent one write "$INDEX" $'# Memory\n- [Deploy](deploy.md) — my hook\n'
    end_agent one
    holds "$INDEX" $'# Memory\n- [Deploy](deploy.md) — my hook'
}

@test "an agent's Write of an over-budget index passes its own check of the size" {
    mount_with_memory
    start_agent one
    agent one write "$INDEX" "$(long_index)"
    index_fits "$INDEX"
}

@test "a new topic does not move the index's mtime" {
    echo '- a note' >"$INDEX"
    touch -d '2 days ago' "$INDEX"
    mtime=$(stat -c %y "$INDEX")
    mount_with_memory
    write_topic "$MEMORY/deploy.md" releases
    prints "$mtime" stat -c %y "$INDEX"
}

@test "the plain copy holds the index and its pages as they were served" {
    long_index >"$INDEX"
    mount_with_memory
    served=$(index_and_pages)
    batonfs unmount
    prints "$served" index_and_pages
}

@test "a git repository inside the memory folder works" {
    echo '- a note' >"$INDEX"
    git init -q "$MEMORY"
    mount_with_memory
    write_topic "$MEMORY/deploy.md" releases
    git -C "$MEMORY" add .
    git -C "$MEMORY" commit -qm Remember
    git -C "$MEMORY" fsck --strict
    prints '' git -C "$MEMORY" status --porcelain
}
