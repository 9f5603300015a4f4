# What the scenarios about memory share. Load it after helpers.

setup() {
    new_home
    mkdir -p "$MEMORY"
    export INDEX=$MEMORY/MEMORY.md
}

# index_and_pages [FOLDER]: the index and the pages that it links to, one after the other.
index_and_pages() (
    cd "${1:-$MEMORY}" || exit
    allowing 1 grep -oP '\]\(\KMEMORY-\d+\.md(?=\))' MEMORY.md | sort -u | xargs cat MEMORY.md
)

# The notes that start with "- fact", sorted.
facts() {
    index_and_pages "$MEMORY" | grep '^- fact' | LC_ALL=C sort
}

# sections COUNT FACTS: notes with so many facts in each section.
sections() {
    local section fact

    for ((section = 1; section <= $1; section++)); do
        echo "## Subject $section"
        for ((fact = 1; fact <= $2; fact++)); do echo "- fact $section.$fact."; done
        echo
    done
}

# memory_of PATH: the memory folder that a client gives the project there.
memory_of() {
    echo "$HOME/.claude/projects/${1//[^a-zA-Z0-9]/-}/memory"
}

# whole_index: what `batonfs export` makes of $MEMORY.
whole_index() {
    rm -rf "$WORK/export"
    batonfs export --whole "$WORK/export" >/dev/null && cat "$WORK/export/work-app.md"
}

# has_facts LIST: the facts are just these, in any order.
has_facts() {
    diff <(LC_ALL=C sort <<<"$1") <(facts)
}
