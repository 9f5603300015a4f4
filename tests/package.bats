#!/usr/bin/env bats
# The Debian package, installed. `.ci/run package` runs this.

load mount/helpers
load trial

commands() {
    batonfs --help | sed -n 's/^  \([a-z]\+\).*/\1/p'
}

options_of() {
    batonfs "$1" --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' | sort
}

# Each of these prints what its shell offers for the last word of a command line.

complete_bash() {
    bash -c '. /usr/share/bash-completion/completions/batonfs
        read -ra COMP_WORDS <<<"$1"
        [[ $1 == *" " ]] && COMP_WORDS+=("")
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _batonfs
        printf "%s\n" "${COMPREPLY[@]}"' bash "$1"
}

complete_fish() {
    mkdir -p "$HOME/.local/share/fish/generated_completions" # or fish reads every man page
    fish -c 'complete --do-complete $argv[1]' "$1" | cut -f1
}

# zsh completes only at a terminal, so it gets one, and its matches are taken from compadd.
complete_zsh() {
    rm -f "$WORK/matches"
    cat >"$WORK/.zshrc" <<'END'
PROMPT=ready:
autoload -U compinit && compinit -u
compadd() {
    local -a found
    (( ${@[(I)-[ADO]]} )) || { builtin compadd -O found "$@"; print -rl -- $found >>$WORK/matches }
    builtin compadd "$@"
}
END
    ZDOTDIR=$WORK TERM=xterm zsh -fc 'zmodload zsh/zpty
        zpty shell zsh -i
        zpty -r shell output "*ready:*\[\?2004h*" # its line editor has started
        zpty -w shell "$1"$'"'\t\C-u'"'"echo fini\shed"
        zpty -r shell output "*finished*"' zsh "$1"
    cat "$WORK/matches"
}

@test "the package's batonfs sets up, hands off and leaves" {
    prints /usr/bin/batonfs command -v batonfs
    batonfs setup --all >"$WORK/said"
    hands_off_as_suggested "$WORK/said"
    has_text "$HOME/.claude/settings.json" 'exec /usr/bin/batonfs-hook"'
    batonfs doctor
    batonfs setup --undo
    refute is_mounted "$HANDOFFS"
    prints handoffs ls -A "$HOME/.claude"
}

@test "it has its dependencies, unit, templates, man pages and completions" {
    matches "$(dpkg-query -W -f '${Depends}' batonfs)" 'fuse3 *libfuse3*libgit2*'
    has_installed /usr vendor-completions
}

@test "batonfs(1) names every command and option" {
    page=$(zcat /usr/share/man/man1/batonfs.1.gz | sed 's/\\//g')
    (($(count commands) > 10))
    for command in $(commands); do
        contains "$page" "fB$command"
        for option in $(options_of "$command" | sed '/^--help$/d'); do
            contains "$page" "$option"
        done
    done
}

@test "bash, zsh and fish complete every command, and just its options" {
    for shell in bash zsh fish; do
        offered=$("complete_$shell" 'batonfs ')
        for command in $(commands); do
            grep -x "$command" <<<"$offered" || fail "$shell does not offer $command"
            equal "$("complete_$shell" "batonfs $command --" | grep -e ^-- | sort -u)" \
                "$(options_of "$command")"
        done
        contains "$("complete_$shell" 'batonfs setup --login ')" profile
    done
}
