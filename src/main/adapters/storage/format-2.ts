import type { Database } from './sqlite'

// The shapes here are those of the two formats, not today's types: this must do the same in every later version.

interface Ledger {
  accepted?: object | null
  pending?: object | null
  owed?: { step: string; iteration: number; steering?: number; reopen?: string[] } | null
  steering?: string[]
  steeringSeen?: string[] | null
  remark?: string | null
  lastWindowAt?: number
}

interface TaskRow {
  held: boolean
  allowTestChanges: boolean
  model: string | null
  notes: { at: string }[]
  last: { iteration: number } | null
}

interface Repo {
  id: string
  parentId: string | null
}

/** Format 1 kept a ledger and task records for each checkout. Format 2 gives a project what all its checkouts share. */
export function migrateToProjects(db: Database): void {
  const repos = db.prepare<[], Repo>('SELECT id, parentId FROM repos ORDER BY rowid').all()
  for (const project of repos.filter(({ parentId }) => parentId === null)) {
    const worktrees = repos.filter(({ parentId }) => parentId === project.id)
    splitLedgers(db, [project, ...worktrees])
    for (const { id } of [project, ...worktrees]) keyByBranch(db, id)
    for (const worktree of worktrees) moveTaskRecords(db, worktree.id, project.id)
  }
  db.exec(`DELETE FROM documents WHERE key LIKE 'ledger:%' OR key LIKE 'last-reading:%'`)
}

function splitLedgers(db: Database, checkouts: [Repo, ...Repo[]]): void {
  const read = db.prepare<[string], string>('SELECT value FROM documents WHERE key = ?').pluck()
  const save = (key: string, value: object): void =>
    void db.prepare('INSERT INTO documents (key, value) VALUES (?, ?)').run(key, JSON.stringify(value))

  const ledgers = checkouts.map(({ id }) => {
    const ledger = JSON.parse(read.get(`ledger:${id}`) ?? '{}') as Ledger
    const { accepted, pending, owed, steering = [], steeringSeen, remark, lastWindowAt, ...facts } = ledger
    const notes = steering.map((text, index) => ({ id: `${id}-${index}`, text }))
    const sent = notes.slice(0, owed?.steering ?? 0).map((note) => note.id)
    save(`state:${id}`, stateOf({ accepted, pending, owed }, sent))
    save(`facts:${id}`, { ...facts, lastWindowAt })
    return { notes, steeringSeen, remark }
  })
  const seen = ledgers.flatMap(({ steeringSeen }) => (steeringSeen ? [steeringSeen] : []))
  save(`steering:${checkouts[0].id}`, {
    notes: ledgers.flatMap(({ notes }) => notes),
    seenLines: seen.length === 0 ? null : [...new Set(seen.flat())],
    remark: ledgers.flatMap(({ remark }) => remark ?? []).join(' ') || null,
  })
}

function stateOf({ accepted, pending, owed }: Ledger, steering: string[]): object {
  if (!accepted) return { kind: 'clean', accepted: null }
  const earlier = pending ? { ...pending, reflogFrom: null, unclaimed: [], dispute: null } : null
  if (!owed) return earlier ? { kind: 'unaccepted', accepted, work: earlier } : { kind: 'clean', accepted }
  const inHand = { accepted, earlier, iteration: owed.iteration, reflogFrom: null }
  return owed.step === 'judge'
    ? { kind: 'running', ...inHand, steering, refs: [] }
    : { kind: 'judged', ...inHand, action: owed.step, reopen: owed.reopen ?? [], unclaimed: [] }
}

/** A plan that names a branch is now known by its file and that branch. The records are those of the plan that last ran. */
function keyByBranch(db: Database, id: string): void {
  const sql = `SELECT value -> 'plan' FROM documents WHERE key = ?`
  const stored = db.prepare<[string], string | null>(sql).pluck().get(`accepted-plan:${id}`)
  const plan = JSON.parse(stored ?? 'null') as { file: string; branch: string | null; tasks: unknown[] } | null
  if (!plan?.branch) return
  const { file, branch, tasks } = plan
  for (const table of ['tasks', 'inbox']) {
    db.prepare(`UPDATE ${table} SET planFile = ? WHERE repoId = ? AND planFile = ?`).run(`${file}\n${branch}`, id, file)
  }
  db.prepare('REPLACE INTO documents VALUES (?, ?)').run(`known-tasks:${id}`, JSON.stringify({ file, branch, tasks }))
}

/** Where both have a record, the one with the later iteration says how the task stands, and the user's decisions add up. */
function moveTaskRecords(db: Database, worktreeId: string, projectId: string): void {
  type Row = { planFile: string; taskId: string; record: string }
  const key = 'repoId = ? AND planFile = ? AND taskId = ?'
  const read = db.prepare<[string, string, string], string>(`SELECT record FROM tasks WHERE ${key}`).pluck()
  for (const { planFile, taskId, record } of db
    .prepare<[string], Row>('SELECT * FROM tasks WHERE repoId = ?')
    .all(worktreeId)) {
    const parsed = JSON.parse(record) as TaskRow
    const theirs = { ...parsed, ...(parsed.last && { unmergedIn: [worktreeId] }) }
    const ours = JSON.parse(read.get(projectId, planFile, taskId) ?? 'null') as TaskRow | null
    const merged = ours && {
      ...((ours.last?.iteration ?? 0) > (theirs.last?.iteration ?? 0) ? ours : theirs),
      held: ours.held || theirs.held,
      allowTestChanges: ours.allowTestChanges || theirs.allowTestChanges,
      model: theirs.model ?? ours.model,
      notes: [...ours.notes, ...theirs.notes].sort((a, b) => a.at.localeCompare(b.at)),
    }
    db.prepare('REPLACE INTO tasks VALUES (?, ?, ?, ?)').run(
      projectId,
      planFile,
      taskId,
      JSON.stringify(merged ?? theirs),
    )
  }
  db.prepare('DELETE FROM tasks WHERE repoId = ?').run(worktreeId)
}
