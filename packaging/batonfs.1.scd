batonfs(1)

# NAME

batonfs - a filesystem for the handoffs and memory of coding agents

# SYNOPSIS

*batonfs* _command_ [_option_...]

# DESCRIPTION

batonfs mounts over _~/.claude/handoffs_ and the memory folders of coding agents.
Run *batonfs setup* once. From then on, a session that writes _latest.md_ leaves
a handoff, and the next session in that project starts with it. Reading takes a
handoff, working on it closes it, and otherwise it comes back. *batonfs list*
shows those that are open.

_MEMORY.md_ is kept short enough to be loaded whole, and what does not fit moves
to pages that it links to. The folders under the mounts are kept as plain
Markdown. *batonfs*(7) has the rules.

Every command but *hook* and *permit* takes *--json*, and works unmounted too.
Errors go to standard error.

# COMMANDS

*setup* [_offer_...] [*--no-input*] [*--login* *systemd*|*profile*|*none*|*auto*]
	Mount now and at every login: through the systemd user unit
	_batonfs.service_, or else a marked block in the login profile. A choice of
	*--login* holds until the next. Then ask about each agent that is installed,
	if there is a terminal and no offer is named. It keeps everything else in
	their files, follows symbolic links, and refuses a file that it cannot parse.
	Running it again applies new settings and brings its edits up to date.

	*--claude*
		Connect Claude Code. Its three parts are *--claude-md*, the import of
		_latest.md_; *--hooks*; and *--commands*, which adds _/handoff_ and
		_/handoff-resume_.

	*--codex*, *--gemini*, *--opencode*, *--copilot*
		Connect that agent, with its hooks and a skill in _~/.agents/skills_.

	*--all*
		Connect Claude Code, Codex, and the other agents that are installed.

	*--allow*
		Let the agents that are named, or else all that are here, read and write
		the handoffs and their project's memory without asking. For Claude Code
		this moves the handoffs to _~/.handoffs_. Nothing else changes a
		permission.

*setup --undo*
	Unmount, leave plain Markdown, take back exactly the edits of *setup*, and
	say where the store is. Text that you have changed since stays.

*status*
	Show what is mounted; what is pending, taken, running and loaded in each project;
	and what needs you.

*doctor*
	Check FUSE, the settings, the login, each agent, dead mounts, the store, the plain copy
	against the store, dead links, conflicts, unassigned handoffs and
	over-budget memory, and give the command that mends each. It changes
	nothing.

*mount* [*--foreground*] [*--dry-run*]
	Adopt and mount every folder, and return once each is served. It starts the
	user unit if *setup* has enabled it. Mounting twice is harmless. *--dry-run*
	only says what adoption would do.

*unmount* [_folder_]
	Unmount every folder, or one until the next *mount*, and return once the
	plain copy is complete.

*list* [*--all*]
	List this project's open handoffs, newest first, each with its number,
	title, state, age and next step, and then those that the repository keeps.
	With *-a* or *--all*, the closed ones too. A handoff has the same number
	either way and in _.baton/list.md_, and keeps it when it is closed.

*show* _n_|_file_ | *--session* _id_
	Print a handoff without taking it. Or say which handoffs a session was
	given, in which way, and in how many bytes. Here and in *done*, *reopen*,
	*log* and *restore*, words of a handoff's title can stand for its file.

*done* _n_|_file_...
	Close handoffs, so that no session is given them. A number is refused if it
	was another handoff's in the last list that you saw.

*reopen* _n_|_file_...
	Make taken or closed handoffs pending again.

*log* [_n_|_file_] [*--patch*] [*--max-count* _n_] [*--since* _time_] [*--project* _project_] [*--session* _id_]
	Show who wrote, consumed and deleted what; with *-p* or *--patch*, the
	differences; with *-n* or *--max-count*, only the newest. _time_ is an age
	such as _2h_ or _3d_, _today_, _yesterday_, or a date and perhaps a time.

*restore* _n_|_file_... [*--version* _v_] | _folder_ [*--version* _v_] | *--session* _id_
	Bring back a file as it was before its last change, or all that the last
	removal in a folder took, or undo a session's changes. A file whose later
	changes clash with that is left. Here and in *log*, a bare name is looked
	for in the project's memory and handoffs, and _latest.md_ is the handoff that
	this session wrote last.

*search* _words_... [*--all*]
	Find passages in this project's handoffs and memory, or in all.

*review* [_folder_] [*--all*]
	List what there is to tidy in this project's memory, or in that folder, and
	what a start costs. With *-a* or *--all*, list more than ten of each kind.

*export* [*--whole*] _dir_
	Write all handoffs and memory, as they are at one moment, to a new or empty
	folder. With *--whole*, write only each memory index, with all its notes, as
	one file. It replaces no file.

*import* _file_... [*--project* _project_]
	Copy in handoffs from elsewhere. Without *--project*, each is for the
	project that an export recorded or its text names by path, else for the
	repository that it lies in, else for that of the working directory.

*assign* _project_ _file_...
	Give handoffs a project, by its folder or its name.

*sync* [_url_ | *--off* | *--confirm* [_path_] | *--bring-back* [_path_]]
	Sync handoffs and memory through a git remote of your own: from now on, once
	now, or no more. Projects are matched by their remotes, and a project's own
	remote is refused. A file with a token, a password or a private key is held
	back, unless its line has _batonfs:not-a-secret_.

	Deletions in bulk and files that went back to an earlier text wait on this
	machine. *--confirm* sends them, and *--bring-back* undoes them with what the
	remote has: all that wait, or those at or below _path_.

*forget* _file_|_folder_ [*--all*] [*--yes*]
	Remove the past of the file, or of all in the folder, from the store for
	good, or with *--all* the files too, and say what had been pushed.
	_.baton/wip.patch_ stands for the checkpoints of the checkout that you are
	in. It asks first, unless given *--yes*.

*check* _file_
	Name a handoff's missing sections, its unfilled placeholders, and a review
	date that is over 30 days old. It takes nothing. *-* is standard input.

*hook* [_client_ [_event_]]
	Read an agent's event as JSON on standard input: give it its handoffs and
	notes, keep checkpoints, and refuse an edit of a file that another session
	has claimed. The _client_ is *claude*, which is the default, *codex*,
	*gemini*, *opencode* or *copilot*, which also needs the _event_'s name. It
	exits with 0, and is silent when batonfs is not running. *batonfs-hook*(1)
	starts faster.

*permit* *codex*|*copilot*
	The hook that *setup --allow* gives these two. It reads a tool call on
	standard input, and approves it if it touches only the handoffs folder and
	the project's memory. Otherwise it prints nothing.

*help* [_command_]
	List the commands, or explain one.

# ENVIRONMENT

*BATONFS_SESSION*
	Names the session of a program that is started with it.

*BATONFS_CONSUME*
	With the value _manual_, a program's reads take nothing.

*CLAUDE_CONFIG_DIR*, *CODEX_HOME*, *COPILOT_HOME*, *GEMINI_CLI_HOME*
	Stand for _~/.claude_, _~/.codex_, _~/.copilot_ and the folder of _.gemini_.

*NO_COLOR*
	Turns off colour, which is only ever used on a terminal.

# FILES

_$XDG_CONFIG_HOME/batonfs/config.ini_
	The settings; see *batonfs.conf*(5). None is required.

_$XDG_DATA_HOME/batonfs/_
	The store, _store.db_; the record of the edits of *setup*, _setup.json_; and
	the _log_, of at most 1 MiB and one older. Under the user unit the log is in
	the journal: *journalctl --user -u batonfs*. It holds no file's content.

_PREFIX/share/batonfs/templates/_
	Instructions, commands and hooks for agents.

_PREFIX/share/batonfs/uninstall_
	Removes an installation that was made from a clone.

# EXIT STATUS

*0*
	Success.

*1*
	A failure, also in part: a folder or file that was refused, a *search* with
	no match, a clash that *restore* left, a problem that *doctor* or *check* found.

*2*
	Wrong usage.

*3*
	From *status* without *--json*: batonfs is not running.

# EXAMPLES

Set up, hand off from one named session to another, and make a backup. Two
terminals, or two agents, are separate sessions and need no names.

```
batonfs setup --claude-md
BATONFS_SESSION=a sh -c 'echo "# Fix login" > ~/.claude/handoffs/latest.md'
BATONFS_SESSION=b cat ~/.claude/handoffs/latest.md
batonfs export ~/backup/agents-$(date +%F)
```

# LIMITS

Agents ask before they write a handoff, until you run *batonfs setup --allow*. A
backup that keeps to one filesystem holds the store and empty folders, which the
next mount refills. A sandbox may not see a mount that is made after it has
started, and a command there changes only what it could write itself.

# SEE ALSO

*batonfs-hook*(1), *batonfs.conf*(5), *batonfs*(7), *fusermount3*(1), *systemctl*(1)
