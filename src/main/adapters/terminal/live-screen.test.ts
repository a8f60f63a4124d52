import fc from 'fast-check'
import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import type { ScreenEvent } from '@shared/contract/runs'
import { LiveScreen, SCREEN_CHARS } from './live-screen'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

function watch(screen: LiveScreen) {
  const events: ScreenEvent[] = []
  return { events, stop: screen.watch((event) => events.push(event)) }
}

it('gives a viewer the screen at once, then batches, until it leaves', () => {
  const screen = new LiveScreen()
  screen.write('one')
  const { events, stop } = watch(screen)
  screen.write('two')
  screen.write('three')
  vi.runAllTimers()
  screen.write('four')
  stop()
  vi.runAllTimers()
  expect(events).toEqual([
    { kind: 'screen', text: 'one' },
    { kind: 'data', text: 'twothree' },
  ])
})

it('finishes an open line before writing one of its own', () => {
  const screen = new LiveScreen()
  screen.write('no line end')
  screen.writeLine('one\r\n')
  screen.writeLine('two\r\n')
  expect(watch(screen).events[0]!.text).toBe('no line end\r\none\r\ntwo\r\n')
})

it('skips to the last whole lines of a flood', () => {
  const screen = new LiveScreen()
  const { events } = watch(screen)
  for (let line = 0; line < 100_000; line++) screen.write(`line ${line}\r\n`)
  screen.dispose()
  expect(events.map((event) => event.kind)).toEqual(['screen', 'screen'])
  expect(events[1]!.text).toMatch(/^line \d+\r\n[^]*line 99999\r\n$/)
  expect(events[1]!.text.length).toBeLessThanOrEqual(SCREEN_CHARS)
})

it('always shows the end of the output, with no gap and no repeat', () => {
  const step = fc.oneof(fc.constantFrom('join', 'tick'), fc.integer({ min: 0, max: 30_000 }))
  const property = fc.property(fc.array(step, { maxLength: 20 }), (steps) => {
    const screen = new LiveScreen()
    const viewers = [watch(screen)]
    let all = ''
    steps.forEach((step, index) => {
      if (step === 'join') viewers.push(watch(screen))
      else if (step === 'tick') vi.runAllTimers()
      else {
        const text = `step ${index}\n`.repeat(step)
        all += text
        screen.write(text)
      }
    })
    screen.dispose()
    return viewers.every(({ events }) => {
      const shown = events.reduce((text, event) => (event.kind === 'screen' ? '' : text) + event.text, '')
      return all.endsWith(shown) && shown.length >= Math.min(all.length, SCREEN_CHARS / 2)
    })
  })
  fc.assert(property, { seed: 1, numRuns: 50 })
})
