// SPDX-License-Identifier: GPL-2.0-only
/*
 * The process's view of the arena, which is never writable.
 *
 * All of this runs under mmap_lock, and a request may fault on a pointer into
 * the arena while it holds the locks of its handle and its runtime. So this
 * takes the handle's view_lock alone.
 */

#include <linux/file.h>
#include <linux/mm.h>
#include <linux/vmalloc.h>

#include "base/compat.h"
#include "device.h"

static vm_fault_t map_granule(struct vm_fault *vmf, struct kobjc_arena *arena)
{
	struct vm_area_struct *vma = vmf->vma;
	u32 wanted = vmf->pgoff << PAGE_SHIFT;
	u32 start = round_down(wanted, KOBJC_ARENA_GRANULE);
	unsigned long base = vma->vm_start - (vma->vm_pgoff << PAGE_SHIFT);
	void *granule = kobjc_arena_at(arena, start);
	vm_fault_t ret = VM_FAULT_SIGBUS;
	u32 offset;

	if (!granule)
		return ret;

	/* The rest of the granule exists too, and will soon be wanted. */
	for (offset = 0; offset < KOBJC_ARENA_GRANULE; offset += PAGE_SIZE) {
		vm_fault_t inserted =
			vmf_insert_page(vma, base + start + offset,
					vmalloc_to_page(granule + offset));

		if (start + offset == wanted)
			ret = inserted;
	}
	return ret;
}

static vm_fault_t fault(struct vm_fault *vmf)
{
	struct kobjc_handle *handle = vmf->vma->vm_private_data;
	vm_fault_t ret;

	/* No page of a runtime may come back once it has been replaced. */
	down_read(&handle->view_lock);
	ret = map_granule(vmf, &kobjc_handle_runtime(handle)->arena);
	up_read(&handle->view_lock);
	return ret;
}

/* A fault maps a whole granule. */
static int refuse_split(struct vm_area_struct *vma, unsigned long address)
{
	return -EINVAL;
}

/*
 * A core dump has all of a mapping that has a name, and nothing else of a device.
 * The name is used for nothing else, since the mapping has a file.
 */
static const char *name_if_dumped(struct vm_area_struct *vma)
{
	return vma->vm_flags & VM_DONTDUMP ? NULL : "[kobjc]";
}

static int refuse_move(struct vm_area_struct *vma)
{
	return -EINVAL;
}

static const struct vm_operations_struct vm_operations = {
	.fault = fault,
	.may_split = refuse_split,
	.mremap = refuse_move,
	.name = name_if_dumped,
};

/* Such a mapping only holds the clone's file: it has no pages, and no access. */
static int map_parked(struct kobjc_file *data, struct vm_area_struct *vma)
{
	struct file *clone;

	if (vma->vm_flags & (VM_ACCESS_FLAGS | VM_MAYSHARE))
		return -EINVAL;
	clone = xchg(&data->parked, NULL);
	if (!clone)
		return -ENOENT;

	vm_flags_mod(vma, VM_DONTEXPAND, VM_MAYREAD | VM_MAYWRITE | VM_MAYEXEC);
	vma_set_file(vma, clone);
	fput(clone);
	return 0;
}

static bool is_whole_granules(struct vm_area_struct *vma)
{
	unsigned long end = vma->vm_pgoff + vma_pages(vma);

	return end <= KOBJC_MAX_ARENA >> PAGE_SHIFT &&
	       IS_ALIGNED(vma->vm_pgoff | end,
			  KOBJC_ARENA_GRANULE >> PAGE_SHIFT);
}

/* An extent is mapped before the runtime has it, so any address will do. */
int kobjc_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct kobjc_handle *handle = kobjc_file_handle(file);

	BUILD_BUG_ON(KOBJC_ARENA_GRANULE % PAGE_SIZE);
	BUILD_BUG_ON(KOBJC_PARK_OFFSET < KOBJC_MAX_ARENA);

	if (!handle)
		return -ENXIO;
	if (READ_ONCE(handle->mm) != vma->vm_mm || vma->vm_flags & VM_WRITE)
		return -EPERM;
	if (vma->vm_pgoff == KOBJC_PARK_OFFSET >> PAGE_SHIFT)
		return map_parked(file->private_data, vma);
	if (!(vma->vm_flags & VM_MAYSHARE) || !is_whole_granules(vma))
		return -EINVAL;

	/*
	 * Without VM_MAYWRITE, mprotect cannot make the mapping writable, and
	 * ptrace and /proc/PID/mem cannot force a write.
	 */
	vm_flags_mod(vma, VM_MIXEDMAP | VM_DONTCOPY | VM_DONTEXPAND,
		     VM_MAYWRITE | VM_MAYEXEC | VM_EXEC);
	vma->vm_ops = &vm_operations;
	/* The mapping holds the file, and the file holds the handle. */
	vma->vm_private_data = handle;
	return 0;
}
