#!/usr/bin/env bats
# Files as people really save them: the result is that of a clean file, and the bytes are kept.

load helpers

FORMS=(crlf bom bom-crlf utf16le utf16be unended blank-first decomposed)

# saved_as FORM: standard input in that form.
saved_as() {
    case $1 in
    crlf) sed 's/$/\r/' ;;
    bom) printf '\xef\xbb\xbf' && cat ;;
    bom-crlf) saved_as crlf | saved_as bom ;;
    utf16le) saved_as bom-crlf | iconv -f UTF-8 -t UTF-16LE ;;
    utf16be) saved_as bom | iconv -f UTF-8 -t UTF-16BE ;;
    unended) head -c -1 ;;
    blank-first) printf '\n \n' && cat ;;
    decomposed) sed 's/é/e\xcc\x81/g' ;;
    esac
}

sample_handoff() {
    printf '%s\n' --- 'title: Café menu' --- '## Next' 'Price the soup.'
}

sample_topic() {
    printf '%s\n' --- 'name: Café' 'description: Where we eat' 'type: user' --- 'Soup on Fridays.'
}

@test "a handoff in any form gets the same name, is delivered, and keeps its bytes" {
    batonfs mount
    for form in "${FORMS[@]}"; do
        echo "$form"
        sample_handoff | saved_as "$form" >"$WORK/saved"
        session "writer-$form" 'cat "$WORK/saved" >"$LATEST"'
        matches "$(pending)" '*_café-menu.md'

        pick_up "reader-$form" >"$WORK/shown"
        has_text "$WORK/shown" 'Price the soup.'
        iconv -f UTF-8 -t UTF-8 "$WORK/shown" >/dev/null
        refute grep -q $'\xef\xbb\xbf' "$WORK/shown"
        prints '' pending
        cmp "$WORK/saved" "$HANDOFFS/$(consumed)"
        rm "$HANDOFFS/$(consumed)"
    done
}

@test "the same title in another form replaces the session's handoff" {
    batonfs mount
    for form in "${FORMS[@]}"; do
        sample_handoff | saved_as "$form" | session a 'cat >"$LATEST"'
    done
    prints 1 count pending
}

@test "an adopted handoff in any form is given to the project that it names" {
    make_repo "$HOME/app"
    make_repo "$HOME/other"
    mkdir -p "$HANDOFFS"
    for form in "${FORMS[@]}"; do
        printf '# Saved\nProject: ~/app\n' | saved_as "$form" >"$HANDOFFS/$form.md"
    done
    batonfs mount

    lacks "$(cd other && pick_up a)" '# Saved'
    prints '' consumed
    (cd app && pick_up b)
    prints ${#FORMS[@]} count consumed
}

@test "a large handoff in any form is shown by its next steps" {
    configure handoffs latest_bytes=2000
    batonfs mount
    for form in "${FORMS[@]}"; do
        { seq -f 'Step %g is done.' 400 && sample_handoff | tail -n 2; } |
            saved_as "$form" | session a 'cat >"$HANDOFFS/large.md"'
        contains "$(pick_up "$form")" 'Price the soup.'
    done
    prints large.md pending
}

@test "a topic in any form gets the same index line, is found, and keeps its bytes" {
    mount_with_memory
    for form in "${FORMS[@]}"; do
        sample_topic | saved_as "$form" | tee "$WORK/$form.md" >"$MEMORY/$form.md"
        has_text "$MEMORY/MEMORY.md" "- [Café]($form.md) — Where we eat"
        eventually contains_match café "$form.md"
    done
    batonfs unmount
    for form in "${FORMS[@]}"; do
        cmp "$WORK/$form.md" "$MEMORY/$form.md"
    done
}

contains_match() {
    contains "$(batonfs search --all "$1")" "$2"
}

@test "a name in .MD is a handoff or a topic like any other" {
    mount_with_memory
    sample_topic >"$MEMORY/CAFE.MD"
    has_text "$MEMORY/MEMORY.md" '- [Café](CAFE.MD) — Where we eat'

    sample_handoff | session a 'cat >"$HANDOFFS/MENU.MD"'
    contains "$(pick_up b)" 'Price the soup.'
    matches "$(ls "$HANDOFFS")" 'MENU_done.[mM][dD]'
    lacks "$(pick_up c)" 'Price the soup.'
}

@test "an index in any form links its topic, and takes a generated line for another" {
    for form in "${FORMS[@]}"; do
        mkdir -p "$HOME/.claude/projects/$form/memory"
        cd "$HOME/.claude/projects/$form/memory"
        sample_topic >cafe.md
        printf '%s\n' '# Memory' '- [Café](cafe.md) — my own hook' | saved_as "$form" >MEMORY.md
        cp MEMORY.md "$WORK/$form"
    done
    cd "$HOME"
    batonfs mount
    for form in "${FORMS[@]}"; do
        echo "$form"
        cd "$HOME/.claude/projects/$form/memory"
        [[ $form == utf16* ]] || cmp MEMORY.md "$WORK/$form"
        write_topic deploy.md 'how we ship'
        iconv -f UTF-8 -t UTF-8 MEMORY.md >/dev/null
        prints 1 grep -c '(cafe.md)' MEMORY.md
        grep -q 'my own hook' MEMORY.md
        grep -qx -- '- \[deploy\](deploy.md) — how we ship.\?' MEMORY.md
    done
}

@test "names keep their accents as given, so the index always has a link that opens" {
    local decomposed

    decomposed=$(echo café.md | saved_as decomposed)
    mount_with_memory
    sample_topic >"$MEMORY/$decomposed"
    prints "$decomposed" ls --ignore=MEMORY.md "$MEMORY"

    session a 'echo "- [Mine]($1)" >"$MEMORY/MEMORY.md"' "$decomposed"
    holds "$MEMORY/MEMORY.md" "- [Mine]($decomposed)"
    session a 'echo "- [Mine](café.md)" >"$MEMORY/MEMORY.md"'
    has_text "$MEMORY/MEMORY.md" "- [Café]($decomposed)"
}

@test "settings in any form take effect" {
    mkdir -p .config/batonfs
    for form in "${FORMS[@]}"; do
        printf '%s\n' '[handoffs]' '# Café' "folder = ~/$form" |
            saved_as "$form" >.config/batonfs/config.ini
        matches "$(batonfs mount --dry-run)" "*~/${form}[!-]*"
    done
}

# refused_with MESSAGE LINE...
refused_with() {
    mkdir -p .config/batonfs
    printf '%s\n' "${@:2}" >.config/batonfs/config.ini
    exits 1 batonfs mount
    matches "$output" "*/config.ini:$1*"
    refute is_mounted "$HANDOFFS"
}

@test "a wrong setting is reported with its file, its line and what is allowed" {
    refused_with '3: *"stale_day"*stale_days' '[handoffs]' '' 'stale_day = 3'
    refused_with '2: *auto or manual*"never"' '[handoffs]' 'consume = never'
    refused_with '2: *from 20 to *"5"' '[memory]' 'index_lines = 5'
    refused_with '2: *whole number*"24k"' '[handoffs]' 'latest_bytes = 24k'
    refused_with '2: *starts with / or ~/' '[handoffs]' 'folder = notes'
    refused_with '2: *index_lines belongs under ?memory?' '[handoffs]' 'index_lines = 50'
    refused_with '1: *?handof?*?handoffs?' '[handof]'
    refused_with '3: *set twice' '[memory]' 'add = /a' 'add = /b'
    refused_with '2: *comment needs a line' '[handoffs]' 'folder = ~/x # mine'
    refused_with '2: *name = value' '[handoffs]' 'scope: all'
}

@test "a handoff in an unknown encoding is pointed to, stays pending, and is whole by name" {
    batonfs mount
    sample_handoff | iconv -f UTF-8 -t LATIN1 >"$WORK/latin.md"
    printf '# Zeros\n\0\0\0 in it\n' >"$WORK/zeros.md"
    session a 'cp "$WORK"/{latin,zeros}.md "$HANDOFFS"'

    pick_up b >"$WORK/shown"
    iconv -f UTF-8 -t UTF-8 "$WORK/shown" >/dev/null
    has_text "$WORK/shown" latin.md
    has_text "$WORK/shown" zeros.md
    prints 2 count pending

    session b 'cat "$HANDOFFS/latin.md"' | cmp - "$WORK/latin.md"
    prints zeros.md pending
}

@test "a topic in an unknown encoding, or with such a name, leaves the index valid UTF-8" {
    mount_with_memory
    sample_topic | iconv -f UTF-8 -t LATIN1 | tee "$WORK/latin" >"$MEMORY/latin.md"
    write_topic "$MEMORY/"$'caf\xe9.md' 'oddly named'

    iconv -f UTF-8 -t UTF-8 "$MEMORY/MEMORY.md" >/dev/null
    has_text "$MEMORY/MEMORY.md" '(latin.md) — Where we eat'
    has_text "$MEMORY/MEMORY.md" 'oddly named'
    cmp "$WORK/latin" "$MEMORY/latin.md"
}
