import { ClipboardCheck, Command, Inbox, MoonStar, Plus, Search, Server, Settings, type LucideIcon } from 'lucide-react'
import { Fragment, memo, type ReactElement } from 'react'
import { describeOpen } from '@shared/counts'
import type { RepoStatus } from '@shared/model/status'
import { routes, type RepoTab } from '@shared/routes'
import { useOverview } from '../client'
import { openPalette } from '../features/palette/store'
import { inFamilies } from '../features/repos/repo-order'
import { hrefOf, useRoute } from '../router'
import { Kbd, StateMark } from '../ui'
import logo from '../ui/logo.svg'
import { matchRepoRoute } from '../repo-route'
import styles from './sidebar.module.css'

interface PlaceProps {
  to: string
  icon: LucideIcon
  count?: number
  urgent?: boolean
  children: string
}

function Place({ to, icon: Icon, count = 0, urgent, children }: PlaceProps): ReactElement {
  const { path } = useRoute()
  return (
    <a href={hrefOf(to)} aria-current={path === to ? 'page' : undefined} className={styles.link}>
      <Icon size={16} aria-hidden />
      <span className={styles.name}>{children}</span>
      {count > 0 && (
        <span data-tone="attention" className={urgent ? styles.urgent : styles.count}>
          {count}
        </span>
      )}
    </a>
  )
}

const RepoLink = memo(function RepoLink({
  repo,
  tab,
  current,
}: {
  repo: RepoStatus
  tab?: RepoTab
  current: boolean
}): ReactElement {
  return (
    <a
      href={hrefOf(routes.repo(repo.id, tab))}
      aria-current={current ? 'page' : undefined}
      data-worktree={repo.parentId ? '' : undefined}
      title={repo.path}
      className={styles.link}
    >
      <span className={styles.name}>{repo.name}</span>
      <span className={styles.state}>
        <StateMark repo={repo} iconOnly />
      </span>
      {repo.total > 0 && (
        <span
          className={styles.count}
          title={`${repo.done} of ${repo.total} required tasks done · ${describeOpen(repo)}`}
        >
          {repo.done}/{repo.total}
        </span>
      )}
    </a>
  )
})

export function Sidebar(): ReactElement {
  const { repos, inbox, unreviewed, machines } = useOverview()
  const open = matchRepoRoute(useRoute().path)
  const local = repos.filter((repo) => !repo.machine)
  const demos = local.filter((repo) => repo.demo)
  const linksTo = (group: RepoStatus[]): ReactElement[] =>
    inFamilies(group).map((repo) => (
      <RepoLink key={repo.id} repo={repo} tab={open?.tab} current={repo.id === open?.repoId} />
    ))
  return (
    <nav aria-label="Main" className={styles.sidebar}>
      <div className={styles.brand}>
        <img src={logo} alt="" width={22} height={22} />
        Nightloop
      </div>
      <Place to={routes.tonight} icon={MoonStar}>
        Tonight
      </Place>
      <Place to={routes.inbox} icon={Inbox} count={inbox.length} urgent>
        Inbox
      </Place>
      <Place to={routes.review} icon={ClipboardCheck} count={unreviewed}>
        Review
      </Place>
      <div className={styles.repos}>
        <p className={styles.heading}>Repositories</p>
        {linksTo(local.filter((repo) => !repo.demo))}
        <Place to={routes.add} icon={Plus}>
          Add repository
        </Place>
        {demos.length > 0 && <p className={styles.heading}>Scripted demo</p>}
        {linksTo(demos)}
        {machines.map(({ host, connected, problem }) => (
          <Fragment key={host}>
            <p className={styles.heading} title={problem ?? undefined}>
              <Server size={12} aria-hidden />
              <span className="truncate">{host}</span>
              {!connected && <span className={styles.tag}>offline</span>}
            </p>
            {linksTo(repos.filter((repo) => repo.machine === host))}
          </Fragment>
        ))}
      </div>
      <button type="button" className={styles.link} onClick={openPalette}>
        <Command size={16} aria-hidden />
        <span className={styles.name}>Commands</span>
        <Kbd>Mod+K</Kbd>
      </button>
      <Place to={routes.search} icon={Search}>
        Search
      </Place>
      <Place to={routes.settings} icon={Settings}>
        Settings
      </Place>
    </nav>
  )
}
