import type { Comment, Forge, Issue } from './forge'

export type CanWrite = (login: string | null) => Promise<boolean>

/** An issue's words, as someone with write access wrote or saw them. */
export interface VouchedText {
  title: string
  body: string
  /** For a stranger's issue, when it was labelled. */
  labelledAt: number | null
}

/** Asks about each person once. Access changes, so make one for each reading of the forge. */
export function writersOf(forge: Forge): CanWrite {
  const known = new Map<string, boolean>()
  return async (login) => {
    if (login === null) return false
    const answer = known.get(login) ?? (await forge.canWrite(login))
    known.set(login, answer)
    return answer
  }
}

/** Those that say something and whose authors have write access, oldest first. */
export async function byWriters(comments: Comment[], canWrite: CanWrite): Promise<Comment[]> {
  const kept: Comment[] = []
  for (const comment of comments) {
    const body = visible(comment.body)
    if (body !== '' && (await canWrite(comment.author))) kept.push({ ...comment, body })
  }
  return kept.sort((one, other) => one.at - other.at)
}

/**
 * A writer's issue as it is, and a stranger's as it stood when a writer labelled it; or else why it cannot count.
 * `earlier` is what this gave for the issue before.
 */
export async function vouchedText(
  forge: Forge,
  issue: Issue,
  label: string,
  canWrite: CanWrite,
  earlier?: VouchedText,
): Promise<VouchedText | { refusal: string }> {
  if (await canWrite(issue.author)) return { title: issue.title, body: issue.body, labelledAt: null }
  const { labelled, renames } = await forge.history(issue.number, label)
  if (!labelled || !(await canWrite(labelled.by))) {
    return { refusal: 'Neither its author nor whoever labelled it is known to have write access.' }
  }
  if (earlier?.labelledAt === labelled.at) return earlier
  const body = await bodyAt(forge, issue, labelled.at)
  if (body === null)
    return { refusal: 'Its author has no write access, and may have changed it since it was labelled.' }
  return { title: visible(renames[0]?.from ?? issue.title), body: visible(body), labelledAt: labelled.at }
}

/** Null where that cannot be known. */
async function bodyAt(forge: Forge, issue: Issue, time: number): Promise<string | null> {
  const revisions = await forge.revisions(issue.number)
  if (!revisions) return issue.updatedAt <= time ? issue.body : null
  const [original, ...edits] = revisions.versions
  if (!original || edits.every(({ at }) => at < time)) return issue.body
  // Within one second the order is unknown.
  if (!revisions.complete || edits.some(({ at }) => at === time)) return null
  return (edits.findLast(({ at }) => at < time) ?? original).read()
}

/** Without what the forge's page does not show, and so nobody has vouched for: comments and invisible characters. */
function visible(text: string): string {
  return text.replace(/<!--[^]*?(?:-->|$)|[\u{E0000}-\u{E007F}\u202A-\u202E\u2066-\u2069]/gu, '').trim()
}
