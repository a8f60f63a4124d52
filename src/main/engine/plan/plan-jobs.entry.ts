import { parentPort } from 'node:worker_threads'
import { messageOf, NightloopError } from '@shared/errors'
import { type JobInput, type JobName, runHere } from './jobs'
import { atOnce, pack, unpack } from './pieces'
import type { JobAnswer, JobRequest } from './plan-worker'

function answer({ id, name, input }: JobRequest): JobAnswer {
  try {
    return { id, output: atOnce(pack(runHere(name, atOnce(unpack(input)) as JobInput<JobName>))) }
  } catch (error) {
    return { id, code: error instanceof NightloopError ? error.code : 'internal', message: messageOf(error) }
  }
}

parentPort?.on('message', (request: JobRequest) => parentPort?.postMessage(answer(request)))
