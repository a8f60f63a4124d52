import { create } from 'zustand'
import type { GlobalSettings } from '@shared/model/settings'

const systemIsDark = matchMedia('(prefers-color-scheme: dark)')
let preference: GlobalSettings['theme'] = 'system'

/** The theme in force, for drawing that CSS does not reach. */
export const useTheme = create<'dark' | 'light'>(() => 'dark')

export function applyTheme(chosen = preference): void {
  preference = chosen
  const system = systemIsDark.matches ? 'dark' : 'light'
  const theme = chosen === 'system' ? system : chosen
  document.documentElement.dataset.theme = theme
  useTheme.setState(theme, true)
}

systemIsDark.addEventListener('change', () => applyTheme())
