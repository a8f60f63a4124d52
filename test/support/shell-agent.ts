/** Settings for an agent in `sh`, which starts far sooner than the scripted one. It asks about each task that `questions` names until it has been given the word "Granted", and does the others. */
export const shellAgent = (questions: Record<string, string> = {}) => ({
  agentArgs: [
    'sh',
    '-c',
    `answered=$(grep -c Granted)
    case "$answered $NIGHTLOOP_TASK_ID" in
      ${Object.entries(questions)
        .map(([id, says]) => `"0 ${id}") echo '<promise>${says}</promise>'; exit ;;`)
        .join('\n')}
    esac
    echo done > "$NIGHTLOOP_TASK_ID.js"
    sed -i.bak "/\\"$NIGHTLOOP_TASK_ID\\"/,/passes/s/false/true/" .agent/tasks.json && rm .agent/tasks.json.bak
    git add -A && git commit -qm "Do $NIGHTLOOP_TASK_ID"`,
  ],
})
