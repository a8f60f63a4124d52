import {
  BookOpen,
  Compass,
  FileCode,
  FileText,
  type LucideIcon,
  MessageSquareText,
  ScrollText,
  Text,
} from 'lucide-react'
import type { PlanDocument } from '@shared/model/plan'

interface Role {
  label: string
  icon: LucideIcon
  purpose: string
  /** What a new one holds. A new prompt begins as Nightloop's own. */
  template: string
}

/** In the order of the list. */
export const ROLES: Record<PlanDocument['role'], Role> = {
  prd: {
    label: 'PRD',
    icon: FileText,
    purpose: 'What to build and why. The agent reads it when a task needs the background.',
    template: '# Product requirements\n\n## Problem\n\n## Users\n\n## Requirements\n\n## Out of scope\n',
  },
  summary: {
    label: 'Summary',
    icon: Text,
    purpose: 'The project in brief. It is sent with every iteration, so keep it short.',
    template: '# Project summary\n',
  },
  spec: { label: 'Spec', icon: FileCode, purpose: 'One part of the project, in detail.', template: '' },
  prompt: {
    label: 'Prompt',
    icon: MessageSquareText,
    purpose: 'How every iteration begins. Without this file, Nightloop sends its own prompt.',
    template: '',
  },
  steering: {
    label: 'Steering',
    icon: Compass,
    purpose: 'Lines that you add here go to the next iteration, ahead of any task.',
    template: '',
  },
  guide: {
    label: 'Guide',
    icon: BookOpen,
    purpose: 'How things are done in this project.',
    template: '# How to build, run and test this project\n',
  },
  log: {
    label: 'Progress log',
    icon: ScrollText,
    purpose: 'What each iteration did and learned, in the agent’s own words.',
    template: '# Progress log\n',
  },
}

/** Its role where that tells it from the others, or else its name. */
export function nameOf({ role, file }: PlanDocument, all: PlanDocument[]): string {
  const isOnlyOne = all.filter((other) => other.role === role).length === 1
  if (isOnlyOne && role !== 'spec' && role !== 'guide') return ROLES[role].label
  return file.replace(/\/SKILL\.md$/, '').replace(/^.*\//, '')
}
