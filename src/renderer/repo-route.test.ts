import fc from 'fast-check'
import { expect, test } from 'vitest'
import { routes } from '@shared/routes'
import { matchRepoRoute } from './repo-route'

test('any repository id survives its route', () => {
  const property = fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), fc.nat(), (repoId, iteration) => {
    expect(matchRepoRoute(routes.iteration(repoId, iteration))).toEqual({ repoId, tab: 'history', iteration })
  })
  fc.assert(property, { seed: 1, examples: [['me%40box:a/b?c', 1]] })
})

test.each(['/repo/', '/repo/%E0/board', '/repo/a/constructor', '/repo/a/history/x', '/inbox'])(
  '%s is no repository',
  (path) => {
    expect(matchRepoRoute(path)).toBeNull()
  },
)
