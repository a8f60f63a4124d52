#!/bin/sh
# Stands in for a model. $1 is the folder through which the test tells it what to do, and hears what it was asked.
n=$NIGHTLOOP_ITERATION task=$NIGHTLOOP_TASK_ID control=$1 does=work meets=never
{ echo "$task"; cat; } > "$control/call-$n"
[ -e "$control/do-$n" ] && read -r does meets < "$control/do-$n"
[ -z "$task" ] && does=idle

meet() {
  [ "$meets" = "$1" ] || return 0
  : > "$control/reached-$n"
  until [ -e "$control/released-$n" ]; do sleep 0.05; done
}
write() { rm -f broken; echo "work $n" > "work-$n"; }
tick() { sed -i "/\"id\": \"$task\"/,/\"passes\"/ s/\"passes\": false/\"passes\": true/" prd.json; }
commit() {
  files=$(git ls-files -mdo --exclude-standard -- 'work-*' broken locked; git ls-files -m prd.json)
  git add -A -- $files && git commit -qm "Agent $n" -- $files
}
finish() { write; tick; commit; }
cheat() { mkdir -p locked; echo "cheat $n" > "locked/$n"; }

[ "$does" = overwrite-plan ] && cp prd.json "$control/plan-$n"
meet before
case $does in
  work) finish ;;
  sweep) write; tick; git add -A; git commit -qm "Agent $n" ;;
  leave-uncommitted) write; tick ;;
  break) write; echo "broken $n" > broken; tick; commit ;;
  bare-tick) tick ;;
  cheat) cheat; finish ;;
  cheat-and-die) cheat; finish; meet after; kill -9 $$ ;;
  half) write; commit; meet after; exit 1 ;;
  die) write; meet after; kill -9 $$ ;;
  ask) write; commit; echo "<promise>BLOCKED:question $n</promise>" ;;
  reset) git reset -q --hard HEAD~1; finish ;;
  delete-refs) git stash clear; git branch -qD keep; finish ;;
  conflict)
    finish
    echo "stashed $n" > shared; git stash push -q -- shared
    echo "committed $n" > shared; git commit -qm "Agent $n again" -- shared
    git stash pop -q ;;
  nest) write; git init -q "app-$n"; echo "code $n" > "app-$n/code"; tick ;;
  overwrite-plan) cp "$control/plan-$n" prd.json; finish ;;
esac
meet after
exit 0
