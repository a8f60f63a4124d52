import { type Files, json, type Sample, type SampleTask } from './sample'

interface SamplePlan {
  file: string
  write(sample: Sample): Files
  /** The plan's text with that task ticked. */
  tick(text: string, title: string): string
}

const prd = ({ name, summary, tasks }: Sample): string =>
  `# ${name}\n\n${summary}\n\n## Goals\n\n${tasks.map(({ title }) => `- ${title}\n`).join('')}\n## Not in scope\n\n- New dependencies\n`

function tickJson(text: string, title: string): string {
  const at = text.indexOf(JSON.stringify(title))
  return text.slice(0, at) + text.slice(at).replace('"passes": false', '"passes": true')
}

function agentSpec(
  { title, criteria, after }: SampleTask,
  index: number,
): { id: string; title: string } & Record<string, unknown> {
  return { id: `TASK-${index + 1}`, title, acceptanceCriteria: criteria, dependencies: after ? [`TASK-${after}`] : [] }
}

/** Each sample keeps its plan in another of the formats that Nightloop reads. */
export const SAMPLE_PLANS: Record<Sample['format'], SamplePlan> = {
  agent: {
    file: '.agent/tasks.json',
    write(sample) {
      const specs = sample.tasks.map(agentSpec)
      const specFile = (id: string): string => `.agent/tasks/${id}.json`
      return {
        '.agent/tasks.json': json(
          specs.map(({ id, title }) => ({ id, title, specFilePath: specFile(id), passes: false })),
        ),
        ...Object.fromEntries(specs.map((spec) => [specFile(spec.id), json(spec)])),
        '.agent/prd/PRD.md': prd(sample),
        '.agent/prd/SUMMARY.md': `${sample.summary}\n`,
      }
    },
    tick: tickJson,
  },
  prd: {
    file: 'prd.json',
    write({ name, summary, tasks }) {
      const userStories = tasks.map(({ title, criteria }, index) => ({
        id: `US-00${index + 1}`,
        title,
        acceptanceCriteria: criteria,
        priority: index + 1,
        passes: false,
      }))
      return { 'prd.json': json({ project: name, description: summary, userStories }) }
    },
    tick: tickJson,
  },
  checklist: {
    file: 'fix_plan.md',
    write: ({ name, summary, tasks }) => ({
      'fix_plan.md': `# ${name}\n\n${summary}\n\n## To do\n\n${tasks.map(({ title }) => `- [ ] ${title}\n`).join('')}`,
    }),
    tick: (text, title) => text.replace(`- [ ] ${title}`, `- [x] ${title}`),
  },
}
