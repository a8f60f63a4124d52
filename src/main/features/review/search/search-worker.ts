import { Worker } from 'node:worker_threads'
import { messageOf, NightloopError } from '@shared/errors'
import { entryPath } from '@main/adapters/process/entries'
import { removeIndex } from './search-index'
import type { SearchAnswer, SearchFiles, SearchRequest } from './searcher'

interface Asker {
  resolve(answer: SearchAnswer): void
  reject(error: Error): void
}

/** The engine's side of the search. The worker starts with the first question. */
export class SearchWorker {
  private worker: Worker | null = null
  private readonly waiting = new Map<number, Asker>()
  private asked = 0

  constructor(private readonly files: SearchFiles) {}

  find(request: SearchRequest): Promise<SearchAnswer> {
    return new Promise((resolve, reject) => {
      this.worker ??= this.start()
      this.waiting.set(++this.asked, { resolve, reject })
      this.worker.postMessage({ id: this.asked, request })
    })
  }

  async close(): Promise<void> {
    await this.worker?.terminate()
  }

  private start(): Worker {
    const worker = new Worker(entryPath('search'), { workerData: this.files })
    let failure: unknown = null
    worker.on('message', ({ id, answer }: { id: number; answer: SearchAnswer }) => {
      this.waiting.get(id)?.resolve(answer)
      this.waiting.delete(id)
    })
    worker.on('error', (error) => (failure = error))
    worker.on('exit', () => {
      this.worker = null
      if (failure) removeIndex(this.files.index)
      const message = failure
        ? `The search failed (${messageOf(failure)}). Search again to rebuild its index.`
        : 'Nightloop is closing.'
      for (const asker of this.waiting.values()) asker.reject(new NightloopError('internal', message))
      this.waiting.clear()
    })
    return worker
  }
}
