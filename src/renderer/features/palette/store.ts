import { create } from 'zustand'

export const usePalette = create<{ open: 'commands' | 'shortcuts' | null }>(() => ({ open: null }))

export function openPalette(): void {
  usePalette.setState({ open: 'commands' })
}

export function openShortcuts(): void {
  usePalette.setState({ open: 'shortcuts' })
}

export function closePalette(): void {
  usePalette.setState({ open: null })
}
