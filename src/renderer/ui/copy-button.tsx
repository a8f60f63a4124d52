import { Copy } from 'lucide-react'
import type { ReactElement } from 'react'
import { IconButton } from './button'
import { toast, toastError } from './toast'

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }): ReactElement {
  const copy = (): void => void navigator.clipboard.writeText(text).then(() => toast('Copied'), toastError)
  return <IconButton size="sm" icon={Copy} label={label} onPress={copy} />
}
