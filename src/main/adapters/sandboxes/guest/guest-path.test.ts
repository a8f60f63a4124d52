import { beforeEach, expect, it, vi } from 'vitest'
import { guestValue, mountable } from './guest-path'

beforeEach(() => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
  return () => platform.mockRestore()
})

it.each([
  ['C:\\repo\\.git/nightloop-nothing', '/c/repo/.git/nightloop-nothing'],
  ['--exclude-from=C:\\Temp\\nl-1\\excludes', '--exclude-from=/c/Temp/nl-1/excludes'],
  ['--prefix=D:\\a;b/', '--prefix=/d/a;b/'],
  ['C:\\copy\\src;C:\\copy', '/c/copy/src:/c/copy'],
  ['echo a\\b;C:\\c', 'echo a\\b;C:\\c'],
])('gives a guest on Windows %s as %s', (value, inGuest) => {
  expect(guestValue(value)).toBe(inGuest)
})

it("mounts a path with a drive's colon, and none with another", () => {
  expect(mountable('C:\\repo')).toBe('C:\\repo')
  expect(() => mountable('/a:b')).toThrow('colon')
})
