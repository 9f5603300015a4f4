#!/usr/bin/env bats
# What stays on the index, what moves to pages, and the lines that link to topics.

load helpers
load memory

@test "among 500 topics, a pinned one, a feedback one and the newest are on the index" {
    cd "$MEMORY"
    for n in {1..497}; do printf -- '---\ndescription: subject %s\n---\n' "$n" >"topic-$n.md"; done
    printf -- '---\ndescription: never forget\npinned: true\n---\n' >x-pinned.md
    write_topic y-feedback.md 'be brief' feedback
    touch -d '1 day ago' topic-*.md
    touch -d '1 year ago' x-pinned.md y-feedback.md
    mount_with_memory
    write_topic "$MEMORY/z-newest.md" 'just learnt'
    index_fits "$INDEX" 180 22500
    for name in x-pinned y-feedback z-newest; do has_text "$INDEX" "($name.md)"; done
    prints 500 grep -c '^- \[[t-z]' <(index_and_pages)
}

@test "120 long Chinese lines are counted in UTF-16 units" {
    # The first is 72,000 bytes and fits. The second has fewer characters, but two units to each.
    for n in {1..120}; do printf -- '- fact %s %s\n' "$n" "$(printf '记%.0s' {1..195})"; done \
        >"$WORK/fits"
    sed 's/记记记/𠮷𠮷/g' "$WORK/fits" >"$WORK/overflows"
    cp "$WORK/fits" "$INDEX"
    mount_with_memory
    cmp "$WORK/fits" "$INDEX"

    session a 'cp "$WORK/overflows" "$INDEX"'
    index_fits "$INDEX" 180 22500
    fails_with ' lines, ' index_fits "$INDEX" 180 20500
    equal "$(facts)" "$(LC_ALL=C sort "$WORK/overflows")"
}

@test "pinned notes and headings, and the newest note, stay in front" {
    {
        sections 40 10
        printf '## Rules <!-- pin -->\n- rule one\n- rule two\n\n'
        printf '## Last\n- plain\n- vital <!-- pin -->\n'
    } >"$INDEX"
    mount_with_memory
    session a 'seq -f "- later %g" 300 >>"$INDEX"; echo "- the newest" >>"$INDEX"'
    index_fits "$INDEX"
    has_text "$INDEX" $'- rule one\n- rule two'
    has_text "$INDEX" '- vital'
    has_text "$INDEX" '- the newest'
}

@test "sections move whole, and the index says what each page is about" {
    sections 40 10 >"$INDEX"
    mount_with_memory
    for page in "$MEMORY"/MEMORY*.md; do
        prints 10 sort -u <(grep -oP '^- fact \K\d+' "$page" | uniq -c | awk '{ print $1 }')
    done
    subject=$(grep -m1 -oP '^## \K.*' "$MEMORY/MEMORY-2.md")
    contains "$(grep -F '(MEMORY-2.md)' "$INDEX")" "$subject"
}

@test "a long section is split under its heading, but never a code block or a table" {
    {
        echo '## Build'
        for n in {1..20}; do
            printf '```\n# step %s\n\nmake\n```\n\n| a |\n|---|\n| row %s |\n| end |\n\n' "$n" "$n"
            seq -f "- fact $n.%g" 8
            echo
        done
    } >"$INDEX"
    mount_with_memory
    test -e "$MEMORY/MEMORY-2.md"
    for page in "$MEMORY"/MEMORY*.md; do
        has_text "$page" '## Build'
        prints $((2 * $(grep -c '^# step' "$page"))) grep -c '^```' "$page"
        prints "$(grep -c '^| a' "$page")" grep -c '^| end' "$page"
    done
}

@test "the description is read from every shape of topic" {
    cd "$MEMORY"
    printf -- '---\nname: a\ndescription: plain one\n---\n' >a.md
    printf -- '---\r\nname: b\r\ndescription: "quoted, CRLF"\r\n---\r\n' >b.md
    printf -- '\xef\xbb\xbf---\nname: c\ndescription: >\n  folded\n  lines\n---\n' >c.md
    printf -- '---\nname: d\ndescription: not: valid: [yaml\n---\n' >d.md
    printf '# Ports\n\nStaging listens on 8443. Nothing else does.\n' >e.md
    mkdir sub
    printf -- '---\nname: f\ndescription: in a folder\n---\n' >'sub/f g.md'
    mount_with_memory
    has_text "$INDEX" '- [a](a.md) — plain one'
    has_text "$INDEX" '- [b](b.md) — quoted, CRLF'$'\n'
    has_text "$INDEX" '- [c](c.md) — folded lines'
    matches "$(grep -F '(d.md)' "$INDEX")" '* — not: valid: *yaml'
    has_text "$INDEX" '- [Ports](e.md) — Staging listens on 8443.'$'\n'
    has_text "$INDEX" 'in a folder'
}

@test "the type is read at the top, under metadata, and from invalid YAML" {
    configure memory index_lines=20
    cd "$MEMORY"
    printf -- '---\ntype: user\n---\nx\n' >top.md
    printf -- '---\r\nmetadata:\r\n  type: feedback\r\n---\r\nx\r\n' >nested.md
    printf -- '---\ndescription: a: b: [\ntype: feedback\n---\nx\n' >invalid.md
    touch -d '1 year ago' ./*.md
    for n in {1..30}; do write_topic "a-$n.md" "subject $n"; done
    mount_with_memory
    for name in top nested invalid; do has_text "$INDEX" "($name.md)"; done
}

@test "a link line is hidden while its topic is deleted, and prose is left alone" {
    write_topic "$MEMORY/deploy.md" releases
    printf -- '- [Deploy](deploy.md) — my hook\n- Ask before [that](deploy.md) runs.\n' >"$INDEX"
    notes=$(<"$INDEX")
    mount_with_memory
    rm "$MEMORY/deploy.md"
    holds "$INDEX" '- Ask before [that](deploy.md) runs.'
    write_topic "$MEMORY/deploy.md" again
    holds "$INDEX" "$notes"
}

@test "a link line follows its topic through renames, but not to a backup" {
    write_topic "$MEMORY/deploy.md" releases
    echo '- [Deploy](deploy.md) — my hook' >"$INDEX"
    mount_with_memory
    cd "$MEMORY"
    mkdir ops
    mv deploy.md ops/release.md
    holds MEMORY.md '- [Deploy](ops/release.md) — my hook'
    mv ops infra
    holds MEMORY.md '- [Deploy](infra/release.md) — my hook'
    sed -i.bak s/About/On/ infra/release.md
    holds MEMORY.md '- [Deploy](infra/release.md) — my hook'
}

@test "a living topic whose line is deleted gets its generated line back" {
    write_topic "$MEMORY/deploy.md" releases
    printf -- '# Memory\n- [Deploy](deploy.md) — my hook\n' >"$INDEX"
    mount_with_memory
    for _ in note generated; do
        session a 'sed -i /deploy.md/d "$INDEX"'
        prints '- [deploy](deploy.md) — releases' grep deploy.md "$INDEX"
    done
}

@test "a topic that an agent wrote and did not link gets its line when the agent ends" {
    echo '# Memory' >"$INDEX"
    mount_with_memory
    start_agent one
    agent one write "$MEMORY/deploy.md" $'---\ndescription: releases\n---\n'
    holds "$INDEX" '# Memory'
    end_agent one
    eventually has_text "$INDEX" '(deploy.md) — releases'
}

@test "the line of a topic that an agent removed waits for that agent to delete it, or to end" {
    write_topic "$MEMORY/deploy.md" releases
    printf -- '# Memory\n- [Deploy](deploy.md) — my hook\n' >"$INDEX"
    mount_with_memory
    start_agent one
    agent one bash "rm $MEMORY/deploy.md"
    contains "$(agent one read "$INDEX")" 'my hook'
    end_agent one
    eventually holds "$INDEX" '# Memory'
}

@test "pages that are joined, renamed or rearranged while unmounted lose no note" {
    sections 20 20 >"$INDEX"
    all=$(facts)
    for edit in 'cat MEMORY*.md | grep -E "^(## |- fact)" >whole; rm MEMORY*.md; mv whole MEMORY.md' \
        'cat MEMORY-2.md >>MEMORY.md; rm MEMORY-2.md' \
        'cat MEMORY-2.md >>MEMORY-3.md; rm MEMORY-2.md' \
        'grep "^- fact" MEMORY-3.md >>MEMORY-2.md; sed -i "/^- fact/d" MEMORY-3.md' \
        'grep "^- fact" MEMORY-2.md >>MEMORY-3.md; sed -i "/^- fact/d" MEMORY-2.md' \
        'grep "^- fact" MEMORY.md >>MEMORY-2.md; sed -i "/^- fact/d" MEMORY.md' \
        'grep "^- fact" MEMORY-2.md >>MEMORY.md; sed -i "/^- fact/d" MEMORY-2.md' \
        'mv MEMORY-2.md MEMORY-9.md'; do
        echo "$edit"
        mount_with_memory
        batonfs unmount
        env -C "$MEMORY" bash -ec "$edit"
        batonfs mount
        has_facts "$all"
    done
}

@test "the line of a deleted topic is in the plain copy and the export" {
    write_topic "$MEMORY/deploy.md" releases
    printf -- '# Memory\n- [Deploy](deploy.md) — my hook\n' >"$INDEX"
    mount_with_memory
    rm "$MEMORY/deploy.md"
    batonfs export "$WORK/export"
    holds "$WORK/export/projects/-work-app/memory/MEMORY.md.hidden" '- [Deploy](deploy.md) — my hook'
    batonfs unmount
    holds "$INDEX.hidden" '- [Deploy](deploy.md) — my hook'

    rm "$HOME"/.local/share/batonfs/store.db*
    batonfs mount
    holds "$INDEX" '# Memory'
    write_topic "$MEMORY/deploy.md" again
    has_text "$INDEX" 'my hook'
}
