import type { PlanFormat } from '@shared/model/plan'
import type { Format } from './format'
import { agentFormat } from './formats/agent'
import { backlogFormat } from './formats/backlog'
import { beadsFormat } from './formats/beads'
import { checklistFormat } from './formats/checklist'
import { featuresFormat } from './formats/features'
import { issuesFormat } from './formats/issues'
import { prdFormat } from './formats/prd'
import { promptFormat } from './formats/prompt'
import { ralphexFormat } from './formats/ralphex'
import { ralphyFormat } from './formats/ralphy'
import { kiroFormat, openSpecFormat, specKitFormat } from './formats/spec-driven'
import { taskMasterFormat } from './formats/task-master'

export const FORMATS: Record<PlanFormat, Format> = {
  agent: agentFormat,
  prd: prdFormat,
  features: featuresFormat,
  checklist: checklistFormat,
  'spec-kit': specKitFormat,
  kiro: kiroFormat,
  openspec: openSpecFormat,
  'task-master': taskMasterFormat,
  backlog: backlogFormat,
  beads: beadsFormat,
  ralphex: ralphexFormat,
  ralphy: ralphyFormat,
  prompt: promptFormat,
  issues: issuesFormat,
}
