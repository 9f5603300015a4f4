# bash completion for batonfs(1)
# shellcheck shell=bash

_batonfs() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words
    local commands='setup status doctor mount unmount list show done reopen log restore search
        export import assign sync forget check review hook permit'

    # bash makes "=" a word of its own.
    [[ $word == = ]] && word=
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    COMPREPLY=()

    if ((COMP_CWORD == 1)); then
        words="$commands help --help --version"
    elif [[ $previous == --login ]]; then
        words='systemd profile none auto'
    elif [[ $previous =~ ^(--session|--version|--since|--max-count)$ ]]; then
        return
    elif [[ $word == -* ]]; then
        case ${COMP_WORDS[1]} in
        setup) words='--all --claude --codex --gemini --opencode --copilot --claude-md --hooks
            --commands --allow --no-input --login --undo' ;;
        mount) words='--foreground --dry-run' ;;
        list) words=--all ;;
        show) words=--session ;;
        log) words='--patch --max-count --since --project --session' ;;
        restore) words='--version --session' ;;
        search | review) words=--all ;;
        export) words=--whole ;;
        import) words=--project ;;
        sync) words='--off --confirm --bring-back' ;;
        forget) words='--all --yes' ;;
        esac
        [[ ${COMP_WORDS[1]} =~ ^(hook|permit)$ ]] || words+=' --json'
        words+=' --help'
    else
        case ${COMP_WORDS[1]}:$previous in
        hook:hook) words='claude codex copilot gemini opencode' ;;
        permit:permit) words='codex copilot' ;;
        help:help) words=$commands ;;
        unmount:* | review:* | export:* | assign:assign | *:--project) compopt -o dirnames ;;
        show:* | done:* | reopen:*) compopt -o default ;;
        log:* | restore:* | import:* | assign:* | forget:* | check:*) compopt -o default ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$word")
}

complete -F _batonfs batonfs
