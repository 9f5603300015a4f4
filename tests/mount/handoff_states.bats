#!/usr/bin/env bats
# Taken and closed across a restart, a lost store and two machines, and the line at start-up.

load helpers
load machines

# hand_off_on FILE TITLE: a handoff whose work is in that file.
hand_off_on() {
    hand_off "$1" "$2" "Go on in $1."
}

# start NAME: an agent that has imported latest.md.
start() {
    start_agent "$1"
    agent "$1" import "$LATEST"
}

# finish NAME FILE
finish() {
    agent "$1" bash "echo work >>$2; git add $2; git commit -qm Work"
    agent "$1" hook SessionEnd '"reason":"other"'
    end_agent "$1"
}

# "TITLE: STATE" for each handoff, sorted.
states() {
    batonfs list --all --json | jq -r '.handoffs[] | "\(.title): \(.state)"' | sort
}

# start_up_line NAME
start_up_line() {
    agent "$1" hook SessionStart '"source":"startup"' | jq -r '.systemMessage // ""'
}

@test "one line at start-up says what was picked up, or that tasks are open" {
    new_machine laptop
    batonfs mount
    start_agent one
    prints '' start_up_line one
    hand_off_on auth.c Login
    start_agent two
    prints 'batonfs: picked up "Login" (under a day old)' start_up_line two
    end_agent two
    hand_off_on tax.c Taxes
    start_agent three
    prints 'batonfs: 2 open tasks: "Taxes", "Login"' start_up_line three
}

@test "a taken handoff comes back from a session that ended while nothing was mounted" {
    new_machine laptop
    batonfs mount
    hand_off_on auth.c Login
    start one
    remount
    prints 'Login: taken' states
    batonfs unmount
    end_agent one
    batonfs mount
    eventually prints 'Login: pending' states
}

@test "after the store is lost, a taken handoff is still open unless it is stale" {
    new_machine laptop
    batonfs mount
    hand_off_on auth.c Login
    hand_off_on tax.c Taxes
    terminal 'cat "$LATEST"'
    touch -d '20 days ago' "$HANDOFFS"/*taxes_done.md
    hand_off_on cart.c Cart
    pick_up script
    batonfs unmount
    rm -r "$DATA"
    batonfs mount
    prints $'Cart: closed\nLogin: taken\nTaxes: closed' states
}

@test "another machine sees a handoff taken, given back and closed" {
    add_machine desktop
    add_machine laptop
    hand_off_on auth.c Login
    start idle
    sync_on laptop desktop
    prints 'Login: taken' states
    end_agent idle
    on laptop
    eventually prints 'Login: pending' states
    sync_on laptop desktop
    prints 'Login: pending' states
    start busy
    sync_on desktop laptop
    on desktop
    finish busy auth.c
    sync_on desktop laptop
    prints 'Login: closed' states
}

@test "a handoff that one machine closes while another gives it back is closed" {
    add_machine desktop
    add_machine laptop
    for order in 'laptop desktop' 'desktop laptop'; do
        on laptop
        hand_off_on auth.c "$order"
        start "${order// /}"
        sync_on laptop desktop
        batonfs 'done' "$HANDOFFS"/*"${order// /-}"_done.md
        on laptop
        end_agent "${order// /}"
        eventually prints 1 count pending
        for machine in $order $order; do sync_on "$machine"; done
        for machine in $order; do
            on "$machine"
            prints '' pending
            lacks "$(states)" taken
        done
    done
    prints 2 count consumed
}
