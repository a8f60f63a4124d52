import { Plus } from 'lucide-react'
import type { ReactElement } from 'react'
import { desktop, useOverview } from '../../client'
import { Button, Callout, Card, Page, PageHeader } from '../../ui'
import logo from '../../ui/logo.svg'
import { DemoOffer } from '../demo/demo'
import { cleanPath, PathField } from '../repos/path-field'
import styles from './add-page.module.css'
import { addRepo, useAdding } from './store'
import { ToolsPanel } from './tools-panel'

function Welcome(): ReactElement {
  return (
    <div className={styles.welcome}>
      <img src={logo} alt="" width={48} height={48} />
      <h1>Wake up to work that has been checked</h1>
      <p>
        Nightloop gives a coding agent one task at a time, runs your checks after each, and sets aside whatever does not
        hold up. It wakes you only for a question.
      </p>
    </div>
  )
}

function AddForm(): ReactElement {
  const { path, pending, failure } = useAdding()
  const gitInit = failure?.message.includes('git init') && (
    <Button size="sm" onPress={() => void addRepo(path, true)}>
      Run git init here
    </Button>
  )
  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault()
        void addRepo(cleanPath(path))
      }}
    >
      <PathField
        value={path}
        onChange={(path) => useAdding.setState({ path, failure: null })}
        onChoose={(path) => void addRepo(path)}
      >
        <Button type="submit" variant="primary" icon={Plus} isDisabled={!cleanPath(path)} isPending={pending}>
          Add
        </Button>
      </PathField>
      {failure && (
        <Callout role="alert" tone={gitInit ? 'attention' : 'rejected'} actions={gitInit}>
          {failure.message}
        </Callout>
      )}
      <p className="dim">
        {desktop && 'You can also drop a folder on this window. '}A plan is found if there is one: an .agent folder, a
        prd.json, a feature list or a Markdown checklist. Otherwise you make one next.
      </p>
    </form>
  )
}

/** The first screen of a new user, and later the place to add another repository. */
export function AddPage(): ReactElement {
  const { repos } = useOverview()
  return (
    <Page narrow>
      {repos.length === 0 ? <Welcome /> : <PageHeader title="Add a repository" />}
      <Card title={repos.length === 0 && 'Add a repository'}>
        <AddForm />
      </Card>
      {!repos.some((repo) => repo.demo) && <DemoOffer />}
      <ToolsPanel />
    </Page>
  )
}
