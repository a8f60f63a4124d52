import { Component, Suspense, type ReactNode } from 'react'
import { failureOf, type Failure } from '@shared/errors'
import { ErrorState, LoadingState } from '../ui'

/** Waits for a screen's code, and keeps a screen that breaks from taking the rest of the window with it. */
export class ScreenBoundary extends Component<{ children: ReactNode }, { error: Failure | null }> {
  override state: { error: Failure | null } = { error: null }

  static getDerivedStateFromError(error: unknown): { error: Failure } {
    return { error: failureOf(error) }
  }

  override render(): ReactNode {
    const { error } = this.state
    if (!error) return <Suspense fallback={<LoadingState />}>{this.props.children}</Suspense>
    return (
      <ErrorState
        title="This screen broke. Your loops are not affected."
        error={error}
        onRetry={() => location.reload()}
      />
    )
  }
}
