batonfs(7)

# NAME

batonfs - the files in a batonfs mount, and their rules

# DESCRIPTION

To leave a note for the next session, write it to _~/.claude/handoffs/latest.md_.
To resume, read that file from the same project. Use the memory folders as you
always have, and batonfs keeps each _MEMORY.md_ short enough to be loaded whole.

One server for each user mounts over _~/.claude/handoffs_, each
_~/.claude/projects/\*/memory_ and each _~/.claude/agent-memory/\*_. Files that
have no rule below are stored and served as they are.

A *session* is one conversation of an agent, one terminal, or the programs that
were started with one value of *BATONFS_SESSION*. A *project* is a git
repository with its worktrees and its clones of one remote, each a *checkout*;
outside git, the working directory. The home folder and _/_ are no project.

# HANDOFFS

A handoff is a non-empty _\*.md_ file, other than _README.md_, _INDEX.md_,
dotfiles and what is in dot-folders. It is *pending* until a session reads it,
and is then *taken*, and renamed _X\_done.md_. It is *closed* once that session
has continued it, by a commit to its files or a handoff of its own. Otherwise it
is pending again when the session ends. A script's read closes it at once.

A rename to _X\_done.md_ or _X.used.md_, or into _done/_, _archive/_ or
_consumed/_, closes it for good. A rename back makes it pending.

## Reading latest.md

_latest.md_ opens by name in every folder, and is never listed. It holds, newest
first, the pending handoffs from the reader's checkout, from the reader's branch
or from no project. The project's other open handoffs are entries, with their
title and next step. When a client loads it at a start, only the terminal's own
task or the only one is shown whole, and a prompt can then name another.

Each comes with a line on what git has seen since. _latest.md_ also tells answers
to questions, work that a session left uncommitted, and handoffs that are kept in
the repository. batonfs never changes a repository. If the text holds an _@path_
or an HTML comment it stands in a code fence, so that a client which imports it
loads no other file and drops nothing.

A handoff is taken once all of it has been served to a session other than its
author's. Of sessions that race, one gets it.

- Through _latest.md_ any program takes, but for those that only look, such
  as head, grep, cp, git, pagers and editors.
- By name, only cat, bat and an agent's Read tool take, and never another
  project's handoff.
- An agent takes only what was written before its session began.

In an agent's listings, other projects' pending handoffs are left out.

## Writing

Writing _latest.md_ replaces the session's own pending handoff of the same
title, or starts _YYYY-MM-DD\_HHMMSS\_title.md_. Appending extends its newest.
Writing any other pending name makes that the session's handoff, and another
session's text there moves to _X-2.md_.

## Adoption

Handoffs that were there before the mount get their project from a labelled path
in their text, or from their folder. Of the others, the newest five are for any
reader. The rest are *unassigned* until *batonfs assign* gives them a project.

# MEMORY

A *topic* is an ordinary _\*.md_ file. _MEMORY.md_ is generated from the *notes*,
which are all the lines that anyone has written into it, and a line for each
topic that no note links to.

It stays within 200 lines and 25,000 characters. The rest moves to _MEMORY-2.md_
and on, which it links to. What is pinned (_pinned: true_ in a topic,
_<!-- pin -->_ on a note) gets most of the room in front. Topics of type _user_
and _feedback_, topics that agents have read, and the newest entries share the
rest. The hook recalls other notes when a prompt or a file calls for them.

Writing the index or a page applies the writer's difference, so concurrent edits
all survive, and moves no other line between pages. A topic that two sessions
changed is merged. Where both changed the same lines the later text stands, and
the earlier is kept beside it as _NAME.conflict-WHO.md_.

After any git command, git finds a memory folder as it would a plain one, until
something else writes there.

# THE .baton FOLDER

An unlisted folder at the root of each mount, which answers for the caller's
project.

_README.md_
	What each of these is, for an agent.

_peek.md_
	The text of _latest.md_. Reading it takes nothing.

_history/PATH/_
	Every version of a file, deleted files too. *cp*(1) restores one.

_search/WORDS_
	Ranked matches in handoffs and memory.

_review.md_
	What there is to tidy in memory, and what was deleted lately.

_memory_
	A link to the project's memory folder.

_global_
	A link to the memory for all projects, which every session is shown.

_list.md_, _changelog.md_
	The project's handoffs; and what each did, decided and committed.

_draft.md_
	A handoff to fill in, with the commits, the uncommitted files and the steps
	that are left.

_questions.md_
	Open questions and blockers. A line that starts with *Answer:* under one is
	told to the next session.

_wip-state.json_, _wip.md_, _wip.patch_
	The session's checkpoint. Writing a JSON object to the first takes one. The
	last is the uncommitted work, for *git apply*.

_lessons.md_, _decisions.md_
	Lists to append to and edit, which end _latest.md_.

_claims.md_
	Append a path or glob, and perhaps an _@name_, to claim it. The write fails
	with EBUSY if it overlaps another owner's.

_plan.md_, _waves.md_
	Tasks with the files that they read and write; and the order that follows.

# WRITES AND THE PLAIN COPY

A write becomes a version, on the disk, at the last close or at fsync. Readers
see the old version or the new, whole, and a writer that is killed leaves the
old one.

Each version is copied to the folder under the mount, which is therefore plain
Markdown whenever batonfs is not mounted. What is changed there is taken in. A
damaged store is set aside and rebuilt from that copy.

A server that dies or hangs is started again, and meanwhile the plain copy shows.
A slow disk is waited for.

# LIMITS

Files are at most 64 MiB. There are no hard links, FIFOs, devices, extended
attributes or shared mappings. Only their owner can enter the mounts, and *df*(1)
leaves them out. A backup that keeps to one filesystem holds the store and empty
folders, which the next mount refills.

# SEE ALSO

*batonfs*(1), *batonfs.conf*(5)
