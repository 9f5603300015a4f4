# Plays the `console` blocks of a page of the manual, and checks that each command prints what the
# page shows.
#
# A line `NAME$ COMMAND` is typed into the terminal of that name, which stays open. In the lines
# below it, `...` stands for any lines. `claude [PROMPT]` starts the stand-in for Claude Code, which
# prints what the hooks tell the person, and quits at the terminal's next command. What the hooks
# tell the model is added to $WORK/sent.

# blocks FILE [LANGUAGE]: the lines of its code blocks in that language.
blocks() {
    awk -v language="${2-}" '
        inside && $0 == fence { inside = 0; next }
        inside && wanted { print }
        !inside && match($0, /^```+/) {
            inside = 1
            fence = substr($0, 1, RLENGTH)
            wanted = $0 == fence language
        }' "$SOURCE_DIR/$1"
}

# Without what differs from run to run: the home, times, ages, commits and serial numbers,
# also that of a second handoff with one title in one second.
timeless() {
    sed -E "s|$HOME|/home/you|g; s|${HOME//[^A-Za-z0-9]/-}|-home-you|g"'
        s/[0-9]{4}-[0-9]{2}-[0-9]{2}([_ ][0-9:]{5,8})?/TIME/g
        s/(TIME_[a-z-]+)-[0-9]+(_done)?\.md/\1\2.md/g
        s/[0-9]+[smhd] old/AGE/g
        s/(@|git log )[0-9a-f]{7}/\1COMMIT/g
        s/(session|version) [0-9]+/\1 N/g'
}

# open_terminal NAME: in the current directory and home.
open_terminal() {
    local folder=$WORK/terminals/$1

    mkdir -p "$folder"
    mkfifo "$folder"/{typed,status}
    setsid --fork bash -o pipefail -c 'while line=$(<"$0/typed"); do
        eval "$line" >"$0/printed" 2>&1
        echo $? >"$0/status"
    done' "$folder" </dev/null >/dev/null 2>&1 3>&-
}

# type_in NAME COMMAND: prints what it printed, and returns its status.
type_in() {
    local folder=$WORK/terminals/$1 result

    echo "$2" >"$folder/typed"
    result=$(<"$folder/status")
    cat "$folder/printed"
    return "$result"
}

# tell_hook NAME EVENT JSON-MEMBERS
tell_hook() {
    agent "$1" hook "$2" "$3" >"$WORK/answer"
    jq -r '.hookSpecificOutput.additionalContext // empty' "$WORK/answer" >>"$WORK/sent"
    jq -r '.systemMessage // empty' "$WORK/answer"
}

# start_claude NAME [PROMPT]
start_claude() {
    from "$(type_in "$1" pwd)" start_agent "$1" >/dev/null 2>&1
    tell_hook "$1" SessionStart '"source":"startup"'
    [[ -z ${2-} ]] || tell_hook "$1" UserPromptSubmit "\"prompt\":\"$2\""
}

quit_claude() {
    [[ -d $WORK/agents/$1 ]] || return 0
    tell_hook "$1" SessionEnd '"reason":"prompt_input_exit"'
    end_agent "$1"
    rm -r "$WORK/agents/$1"
}

# play_step NAME COMMAND SHOWN
play_step() {
    local printed pattern prompt

    [[ -d $WORK/terminals/$1 ]] || open_terminal "$1"
    quit_claude "$1"
    echo "$1\$ $2"
    if [[ $2 == claude* ]]; then
        prompt=${2#claude}
        start_claude "$1" "$(xargs <<<"$prompt")" >"$WORK/printed"
    else
        type_in "$1" "$2" >"$WORK/printed" || fail "$(<"$WORK/printed")"
    fi
    printed=$(timeless <"$WORK/printed")
    pattern=$(timeless <<<"$3" | sed 's/[][\\*?()]/\\&/g; s/^\.\.\.$/*/')
    pattern=${pattern//$'\n*'/*}
    matches "$printed" "${pattern//$'*\n'/*}"
}

# play FILE
play() {
    local lines line step=()

    mapfile -t lines < <(blocks "$1" console)
    for line in "${lines[@]}"; do
        if [[ $line =~ ^([a-z]+)\$\ (.*) ]]; then
            set -- "${BASH_REMATCH[@]:1}"
            ((${#step[@]} == 0)) || play_step "${step[@]}"
            step=("$1" "$2" '')
        else
            step[2]+=$line$'\n'
        fi
    done
    play_step "${step[@]}"
}

# was_sent FILE: the page's `text` blocks are what a model was sent.
was_sent() {
    contains "$(timeless <"$WORK/sent")" "$(blocks "$1" text | timeless)"
}
