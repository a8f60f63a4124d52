import { extname } from 'node:path'
import type { Image } from '@shared/model/diff'

export const MAX_IMAGE_BYTES = 8 * 1024 * 1024

/** No SVG: it can hold scripts. */
const IMAGE_TYPES = new Map([
  ['.png', 'image/png'],
  ['.jpg', 'image/jpeg'],
  ['.jpeg', 'image/jpeg'],
  ['.gif', 'image/gif'],
  ['.webp', 'image/webp'],
  ['.avif', 'image/avif'],
  ['.bmp', 'image/bmp'],
  ['.ico', 'image/x-icon'],
])

const typeOf = (path: string): string | undefined => IMAGE_TYPES.get(extname(path).toLowerCase())

export const isImage = (path: string): boolean => typeOf(path) !== undefined

export function toImage(path: string, content: Buffer): Image {
  return { url: `data:${typeOf(path)};base64,${content.toString('base64')}`, bytes: content.length }
}
