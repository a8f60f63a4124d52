import './zod-config'
import './ui/base.css'
import { createRoot } from 'react-dom/client'
import { App } from './app/app'
import { watchEngine } from './client/overview'
import { takeToken } from './client/token'
import { watchUnsaved } from './client/unsaved'
import { applyTheme, toastError } from './ui'

takeToken()
// Opening a new link in the same tab changes only the fragment.
window.addEventListener('hashchange', takeToken)
applyTheme()
watchUnsaved(toastError)
watchEngine()
createRoot(document.getElementById('root')!).render(<App />)
