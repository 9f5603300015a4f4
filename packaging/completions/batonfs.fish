# fish completion for batonfs(1)

function __batonfs_is
    set -l words (commandline -opc)
    contains -- "$words[2]" $argv
end

function __batonfs_command -a name description
    complete -c batonfs -n '__fish_use_subcommand; or __batonfs_is help' -a $name -d $description
end

function __batonfs_option -a names
    complete -c batonfs -n "__batonfs_is $names" $argv[2..-1]
end

complete -c batonfs -f
complete -c batonfs -l help -d 'Explain the commands or options'
complete -c batonfs -n __fish_use_subcommand -l version -d 'Show the version'

__batonfs_command setup 'Mount now and at every login, and offer to connect your agents'
__batonfs_command status 'Show what is mounted, what is pending and what needs you'
__batonfs_command doctor 'Check the installation, the store and the files'
__batonfs_command mount 'Mount the handoffs and memory folders'
__batonfs_command unmount 'Unmount every folder or one'
__batonfs_command list 'List the open handoffs of this project'
__batonfs_command show 'Print a handoff, or what a session was given'
__batonfs_command done 'Close handoffs'
__batonfs_command reopen 'Make handoffs pending again'
__batonfs_command log 'Show who wrote, consumed and deleted what'
__batonfs_command restore 'Undo a change, a removal or a session'
__batonfs_command search 'Find passages in handoffs and memory'
__batonfs_command review 'List what there is to tidy in memory'
__batonfs_command export 'Write a consistent plain copy'
__batonfs_command import 'Copy in handoffs from elsewhere'
__batonfs_command assign 'Give handoffs a project'
__batonfs_command sync 'Sync through a git remote'
__batonfs_command forget 'Remove the past of a file for good'
__batonfs_command check 'Name what a handoff lacks'
__batonfs_command hook 'Take an event from an agent'
__batonfs_command permit 'Approve a tool call on handoffs or memory'
__batonfs_command help 'Explain a command'

__batonfs_option 'setup status doctor mount unmount list show done reopen log restore search review export import assign sync forget check' \
    -l json -d 'Print JSON'
__batonfs_option 'show done reopen log restore import assign forget check' -F
__batonfs_option 'unmount review export' -a '(__fish_complete_directories)'
__batonfs_option setup -l all -d 'Connect Claude Code, Codex and every installed agent'
__batonfs_option setup -l claude -d 'Connect Claude Code'
__batonfs_option setup -l codex -d 'Connect Codex'
__batonfs_option setup -l gemini -d 'Connect Gemini CLI'
__batonfs_option setup -l opencode -d 'Connect opencode'
__batonfs_option setup -l copilot -d 'Connect Copilot CLI'
__batonfs_option setup -l allow -d 'Let agents use handoffs and memory without asking'
__batonfs_option setup -l claude-md -d 'Start each Claude Code session with its handoffs'
__batonfs_option setup -l hooks -d 'Add the hooks to settings.json'
__batonfs_option setup -l commands -d 'Add /handoff and /handoff-resume'
__batonfs_option setup -l no-input -d 'Ask nothing'
__batonfs_option setup -l login -x -a 'systemd profile none auto' -d 'How to mount at login'
__batonfs_option setup -l undo -d 'Unmount, and take back all that setup did'
__batonfs_option mount -s f -l foreground -d 'Stay until unmounted'
__batonfs_option mount -s n -l dry-run -d 'Say what would be adopted'
__batonfs_option list -s a -l all -d 'The closed ones too'
__batonfs_option show -l session -x -d 'What this session was given'
__batonfs_option log -s n -l max-count -x -d 'Only the newest'
__batonfs_option log -l since -x -d 'Only from then on'
__batonfs_option log -l project -x -a '(__fish_complete_directories)' -d 'Only this project'
__batonfs_option log -s p -l patch -d 'Show what each version changed'
__batonfs_option 'log restore' -l session -x -d 'What this session did'
__batonfs_option restore -l version -x -d 'The version to bring back'
__batonfs_option search -s a -l all -d 'Search every project'
__batonfs_option review -s a -l all -d 'List everything'
__batonfs_option export -l whole -d 'Only the indexes, each in one piece'
__batonfs_option import -l project -x -a '(__fish_complete_directories)' -d 'Their project'
__batonfs_option sync -l off -d 'Stop syncing'
__batonfs_option sync -l confirm -d 'Send the deletions and older text that wait'
__batonfs_option sync -l bring-back -d 'Undo them with what the remote has'
__batonfs_option forget -l all -d 'The file itself too'
__batonfs_option forget -l yes -d 'Do not ask first'
__batonfs_option hook -a 'claude codex copilot gemini opencode'
__batonfs_option permit -a 'codex copilot'
