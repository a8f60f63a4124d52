import { nativeImage, type NativeImage } from 'electron'
import APP_ICON from '../resources/icons/app/256x256.png?inline'
import type { TrayState } from './tray-model'

/** The drawing for this count says "9+". */
const MAX_DRAWN_COUNT = 10

const TRAY_ICONS = import.meta.glob<string>('../resources/icons/tray/*.png', {
  query: '?inline',
  import: 'default',
  eager: true,
})

export function appIcon(): NativeImage {
  return nativeImage.createFromDataURL(APP_ICON)
}

/** macOS tints a template image and writes the count beside it. Elsewhere the count is in the picture. */
export function trayIcon(state: TrayState, count: number): NativeImage {
  const isTemplate = process.platform === 'darwin'
  const coloured = state === 'needs-you' ? `${state}-${Math.min(count, MAX_DRAWN_COUNT)}` : state
  const dataURL = TRAY_ICONS[`../resources/icons/tray/${isTemplate ? `template-${state}` : coloured}.png`]
  const image = nativeImage.createEmpty()
  image.addRepresentation({ dataURL, scaleFactor: isTemplate ? 2 : 1 })
  image.setTemplateImage(isTemplate)
  return image
}
