import type { AgentReport } from './agent'
import { codeFences, type Span } from './code-fences'
import { plainText } from './output/plain-text'
import { readRalphStatus } from './ralph-status'

export interface Claim {
  kind: 'complete' | 'blocked' | 'decide' | null
  /** The reason or the question; otherwise empty. */
  text: string
  /** `indicators` counts the signs of completion besides the exit signal, which needs a clean finish. */
  ralphStatus: { exitSignal: boolean; indicators: number } | null
}

interface Tag {
  body: string
  /** What stands before it on its line. */
  lead: string
}

const OPEN = '<promise>'
const CLOSE = '</promise>'
const REST_OF_LINE = /[ \t\u00a0.!?…。！？)\]"'”’*_`]*(?:\n|$)/y
const ONLY_EMPHASIS = /^[\s*_`]*$/
const FINISHED_SENTENCE = /(?<!\b(?:e\.g|i\.e)|^\s*\d+)[.!?。！？][)\]"'”’]*[\s*_`\p{Extended_Pictographic}\p{M}]*$/u
const SENTENCE_END_CHARS = 200
const REQUEST = /^(BLOCKED|DECIDE)\s*(?::(.*))?$/s
const NO_REASON = 'The agent gave no reason.'

/** What the agent says of its iteration. Nothing here is proof. */
export function readClaim(report: AgentReport, completionPromise: string | null): Claim {
  const message = plainText(report.finalMessage)
  const fences = codeFences(message)
  const tags = tagsEndingALine(message, fences)
  const status = readRalphStatus(message, fences)
  const ralphStatus = status && { exitSignal: status.exitSignal && report.clean, indicators: status.indicators }

  const request = tags.map(({ body }) => REQUEST.exec(body)).findLast((match) => match !== null)
  if (request) {
    return { kind: request[1] === 'BLOCKED' ? 'blocked' : 'decide', text: request[2]?.trim() || NO_REASON, ralphStatus }
  }
  if (status?.blocked) return { kind: 'blocked', text: status.recommendation || NO_REASON, ralphStatus }

  const phrases = ['COMPLETE', singleSpaced(completionPromise ?? 'COMPLETE')]
  const complete =
    report.clean && tags.some(({ body, lead }) => phrases.includes(singleSpaced(body)) && standsAlone(lead))
  return { kind: complete ? 'complete' : null, text: '', ralphStatus }
}

/** Whether the message ends a line with the tag `ID:DONE`. */
export function declaresDone({ finalMessage }: AgentReport, taskId: string): boolean {
  const message = plainText(finalMessage)
  return tagsEndingALine(message, codeFences(message)).some(
    ({ body, lead }) => body.replace(/\s/g, '') === `${taskId}:DONE` && standsAlone(lead),
  )
}

/** One pass over the message, however many tags and fences it holds. */
function tagsEndingALine(message: string, fences: Span[]): Tag[] {
  const tags: Tag[] = []
  let offset = 0
  let fence = 0
  for (const piece of message.split(CLOSE).slice(0, -1)) {
    const opening = piece.lastIndexOf(OPEN)
    const start = offset + opening
    offset += piece.length + CLOSE.length
    REST_OF_LINE.lastIndex = offset
    if (opening < 0 || !REST_OF_LINE.test(message)) continue
    while ((fences[fence]?.to ?? Infinity) <= start) fence++
    if ((fences[fence]?.from ?? Infinity) <= start) continue
    tags.push({
      body: piece.slice(opening + OPEN.length).trim(),
      lead: message.slice(message.lastIndexOf('\n', start) + 1, start),
    })
  }
  return tags
}

function standsAlone(lead: string): boolean {
  return ONLY_EMPHASIS.test(lead) || FINISHED_SENTENCE.test(lead.slice(-SENTENCE_END_CHARS))
}

function singleSpaced(phrase: string): string {
  return phrase.trim().replace(/\s+/g, ' ')
}
