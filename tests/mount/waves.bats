#!/usr/bin/env bats
# .baton/plan.md and waves.md.

load helpers
load repository

# task TITLE READS WRITES [LINE...]
task() {
    printf '## Task: %s\nfiles_to_read: %s\nfiles_to_write: %s\n' "${@:1:3}"
    printf '%s\n' "${@:4}" "- [ ] $1 builds" ''
}

tick() {
    sed -i "s/\[ \] $1/[x] $1/" "$BATON/plan.md"
}

states() {
    sed -nE 's/^- (done|ready|waiting): (\w+).*/\2 \1/p' "$BATON/waves.md" | paste -sd,
}

# votes <PLAN: the recommendation, and the five votes.
votes() {
    cat >"$BATON/plan.md"
    sed -nE 's/^## Recommended: ([a-z ]*) .*/\1:/p; s/^- [A-Z].*\): //p' "$BATON/waves.md" |
        sed 's/parallel //; s/ session//; s/a team/team/' | paste -sd' '
}

# Api and Jobs read what Schema writes, and both write routes.c, so Jobs is a wave later than Api.
# Tests reads what both write. Docs needs nothing.
five_tasks() {
    cat >"$BATON/plan.md" <<'END'
# Add refunds
review: cross
style: self

## Task: Tests
concern: quality
files_to_read: [src/api.c, src/jobs.c]
files_to_write: [tests/refund.c]
- [ ] Tests pass

## Task: Schema
- **concern:** storage
- **files_to_read:** none
- **files_to_write:**
  - `db/schema.sql` (new)
- Acceptance:
  - [ ] Schema migrates
  - [ ] Schema rolls back

## Task: Api
concern: service
files_to_read:
- db/
files_to_write:
- src/api.c
- ./src/routes.c
- [ ] Api answers

## Task: Jobs
### files_to_read
- db/*.sql - the tables, all of them
### files_to_write
- src/{jobs,routes}.c
### Acceptance
- [ ] Jobs run
```
## Task: Not one
- [ ] not a box
```

## Task: Docs
files_to_write: README.md
- [ ] Docs read well

## Notes
- [ ] of no task
END
}

@test "a five-task plan gives its waves and votes" {
    five_tasks
    holds "$BATON/waves.md" '# Waves for app

## Wave 1
- ready: Schema (0 of 2 ticked)
- ready: Docs (0 of 1 ticked)

## Wave 2
- waiting: Api (0 of 1 ticked; after Schema)

## Wave 3
- waiting: Jobs (0 of 1 ticked; after Schema)

## Wave 4
- waiting: Tests (0 of 1 ticked; after Api, Jobs)

## Recommended: a team (4 votes)
- Files written (6): a team
- Concerns (different): a team
- Dependencies (a fan-out): a team
- Review (cross): a team
- Style (self): one session'
}

@test "a wave opens only when every box of the one before is ticked" {
    five_tasks
    tick 'Schema migrates'
    prints 'Schema ready,Docs ready,Api waiting,Jobs waiting,Tests waiting' states
    tick 'Schema rolls'
    prints 'Schema done,Docs ready,Api waiting,Jobs waiting,Tests waiting' states
    tick Docs
    prints 'Schema done,Docs done,Api ready,Jobs waiting,Tests waiting' states
}

@test "a task with no box keeps the gate shut" {
    { printf '## Task: A\nfiles_to_write: a\n' && task B a b; } >"$BATON/plan.md"
    prints 'A ready,B waiting' states
    has_text "$BATON/waves.md" 'A (add a box to tick)'
}

@test "a cycle is named by its tasks, and two that edit one file only take turns" {
    { task A c a && task B a b && task C b c && task After c d && task E e e && task F e e; } >"$BATON/plan.md"
    has_text "$BATON/waves.md" $'## In no wave\nA cycle: A, B, C. Each waits'
    prints 'E ready,F waiting,A waiting,B waiting,C waiting,After waiting' states
}

@test "each vote follows its rule, three decide, and otherwise it is one session" {
    prints 'one: one one subagents subagents no vote' votes < <(task A - a,b)
    prints 'subagents: subagents subagents subagents subagents team' votes < <(
        task A - a,b 'concern: UI' && task B - c 'concern: ui' 'review: none' 'style: other')
    prints 'one: subagents team one one one' votes < <(
        task A - a,b 'concern: x' 'review: self' && task B a c 'concern: y' && task C a,c d 'style: self')
    prints 'team: team subagents team team no vote' votes < <(
        task A - a,b,c 'review: self' && task B a d 'review: cross' && task C a e 'style: odd')
    prints 'one: team team subagents subagents one' votes < <(
        task A - a,b,c 'concern: x' && task B - d,e 'concern: y' 'style: self')
}

@test "boxes that two sessions tick at once both stay" {
    five_tasks
    view a plan.md | sed 's/\[ \] Docs/[x] Docs/' >"$WORK/a"
    session b 'sed -i "s/\[ \] Schema/[x] Schema/" "$BATON/plan.md"'
    session a 'cat "$WORK/a" >"$BATON/plan.md"'
    prints 'Schema done,Docs done,Api ready,Jobs waiting,Tests waiting' states
}

@test "the plan is a file of the memory folder, can be removed, and never enters latest.md" {
    matches "$(cat "$BATON/waves.md")" 'No tasks for app. *'
    five_tasks
    cmp "$BATON/plan.md" "$APP_MEMORY/plan.md"
    prints 'No pending handoffs for app (main).' pick_up a
    rm "$BATON/plan.md"
    [[ ! -e $APP_MEMORY/plan.md ]]
    batonfs restore "$APP_MEMORY/plan.md"
    contains "$(states)" 'Schema ready'
}

@test "CRLF and UTF-16 give the same waves, and a huge plan says that it is cut" {
    five_tasks
    waves=$(<"$BATON/waves.md")
    sed 's/$/\r/' "$BATON/plan.md" | iconv -t UTF-16 >"$WORK/plan"
    cp "$WORK/plan" "$BATON/plan.md"
    holds "$BATON/waves.md" "$waves"
    for i in $(seq 300); do task "T$i" "**/f$((i - 1))*.c" "src/*/f$i-{a,b}.c"; done >"$BATON/plan.md"
    has_text "$BATON/waves.md" 'The plan is too long.'
}

@test "files are found in the ways that plans list them, and a task with none says so" {
    cat >"$BATON/plan.md" <<'PLAN'
## Task 1: One
files_to_write: db/schema.sql src/models.ts
## Task 2 - Two
**Files to read:** `README.md` and `src/models.ts`
files_to_write:
- Create `src/api.ts`
## Task: Three
```yaml
files_to_read:
  - src/api.ts
files_to_write: [src/ui.ts]
```
## Task: Four
PLAN
    prints 'One ready,Four ready,Two waiting,Three waiting' states
    has_text "$BATON/waves.md" 'Three (add a box to tick; after Two)'
    has_text "$BATON/waves.md" 'Four (add a box to tick; names no files'
}
