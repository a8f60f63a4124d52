import { readdirSync, readFileSync } from 'node:fs'
import { marksIn } from './marks'
import { systemOutput } from './system-program'

export interface ProcessRow {
  pid: number
  parent: number
  group: number
  /** With the pid, it tells a process from a later one that got the same number. */
  started: string
  marks: string[]
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** Every live process. Zombies are left out: they hold nothing, and no signal removes them. */
export async function listProcesses(): Promise<ProcessRow[]> {
  return process.platform === 'linux' ? listFromProc() : listFromPs()
}

/** Synchronous, because these files are in memory and the thread pool makes the scan several times slower. */
function listFromProc(): ProcessRow[] {
  const ofKernel = kernelThreads()
  return readdirSync('/proc').flatMap((name) => {
    const stat = /^\d+$/.test(name) && !ofKernel.has(name) ? readProc(name, 'stat') : ''
    // The fields follow the program's name, which may itself hold spaces and parentheses.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    const [state, parent, group] = fields
    if (!state || state === 'Z' || state === 'X') return []
    const marks = marksIn(readProc(name, 'environ'))
    return { pid: Number(name), parent: Number(parent), group: Number(group), started: fields[19] ?? '', marks }
  })
}

/** Most of the table. They are the children of kthreadd, which a container does not show. */
function kernelThreads(): Set<string> {
  return new Set(/^2 \(kthreadd\) \w 0 /.test(readProc('2', 'stat')) ? readProc('2', 'task/2/children').split(' ') : [])
}

/** Empty where the process has gone or belongs to another user. */
function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}

async function listFromPs(): Promise<ProcessRow[]> {
  return parsePs(await systemOutput('/bin/ps', ['-axwwE', '-o', 'pid=,ppid=,pgid=,state=,lstart=,command=']))
}

export function parsePs(output: string): ProcessRow[] {
  return output.split('\n').flatMap((line) => {
    const match = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+([^Z\s]\S*)\s+(\w{3} \w{3} +\d+ [\d:]{8} \d{4})(.*)/.exec(line)
    if (!match) return []
    const [, pid, parent, group, , started = '', rest = ''] = match
    return { pid: Number(pid), parent: Number(parent), group: Number(group), started, marks: marksIn(rest) }
  })
}
