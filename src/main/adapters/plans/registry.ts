import type { PlanFormat } from '@shared/model/plan'
import type { Format } from './format'
import { agentFormat } from './formats/agent'
import { checklistFormat } from './formats/checklist'
import { featuresFormat } from './formats/features'
import { prdFormat } from './formats/prd'
import { promptFormat } from './formats/prompt'

export const FORMATS: Record<PlanFormat, Format> = {
  agent: agentFormat,
  prd: prdFormat,
  features: featuresFormat,
  checklist: checklistFormat,
  prompt: promptFormat,
}
