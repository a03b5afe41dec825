// SPDX-License-Identifier: GPL-2.0-only
/*
 * The process's view of the arena: in one place, and never writable.
 *
 * All of this runs under mmap_lock, and a request may fault on a pointer into
 * the arena while it holds the locks of its handle and its runtime. So this
 * takes the handle's view_lock alone.
 */

#include <linux/log2.h>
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

static unsigned long offset_of(const struct vm_area_struct *vma,
			       unsigned long address)
{
	return (vma->vm_pgoff << PAGE_SHIFT) + (address - vma->vm_start);
}

/* Only as a core dump needs: see name_if_dumped(). */
static int may_split(struct vm_area_struct *vma, unsigned long address)
{
	unsigned long offset = offset_of(vma, address);

	if (offset < KOBJC_ARENA_PIECE || !is_power_of_2(offset))
		return -EINVAL;
	return 0;
}

/*
 * A core dump has all of a mapping that has a name, and nothing else of a device.
 * The name is used for nothing else, since the mapping has a file.
 */
static const char *name_if_dumped(struct vm_area_struct *vma)
{
	struct kobjc_handle *handle = vma->vm_private_data;
	u64 used;

	if (vma->vm_flags & VM_DONTDUMP)
		return NULL;

	down_read(&handle->view_lock);
	used = READ_ONCE(kobjc_handle_runtime(handle)->arena.header->used);
	up_read(&handle->view_lock);

	if (offset_of(vma, vma->vm_end) >
	    max_t(u64, KOBJC_ARENA_PIECE, 2 * used))
		return NULL;
	return "[kobjc]";
}

static int refuse_move(struct vm_area_struct *vma)
{
	return -EINVAL;
}

static const struct vm_operations_struct vm_operations = {
	.fault = fault,
	.may_split = may_split,
	.mremap = refuse_move,
	.name = name_if_dumped,
};

static bool covers_arena(struct kobjc_handle *handle,
			 const struct vm_area_struct *vma)
{
	const struct kobjc_arena *arena;
	bool covers;

	down_read(&handle->view_lock);
	arena = &kobjc_handle_runtime(handle)->arena;
	covers = !vma->vm_pgoff && vma->vm_start == arena->base &&
		 vma->vm_end - vma->vm_start == arena->size;
	up_read(&handle->view_lock);
	return covers;
}

/* Such a mapping only holds the file: it has no pages, and no access. */
static bool parks_clone(const struct kobjc_handle *handle,
			const struct vm_area_struct *vma)
{
	return !READ_ONCE(handle->mm) && !(vma->vm_flags & VM_ACCESS_FLAGS) &&
	       vma->vm_pgoff == KOBJC_PARK_OFFSET >> PAGE_SHIFT;
}

int kobjc_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct kobjc_handle *handle = kobjc_file_handle(file);

	BUILD_BUG_ON(KOBJC_ARENA_GRANULE % PAGE_SIZE);
	/* A fault maps a whole granule, so no split may fall inside one. */
	BUILD_BUG_ON(KOBJC_ARENA_PIECE % KOBJC_ARENA_GRANULE);

	if (!handle)
		return -ENXIO;
	if (parks_clone(handle, vma)) {
		vm_flags_mod(vma, VM_DONTEXPAND,
			     VM_MAYREAD | VM_MAYWRITE | VM_MAYEXEC);
		return 0;
	}
	if (READ_ONCE(handle->mm) != vma->vm_mm || vma->vm_flags & VM_WRITE)
		return -EPERM;
	if (!(vma->vm_flags & VM_MAYSHARE) || !covers_arena(handle, vma))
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
	kobjc_handle_add_view(handle, kobjc_file_view(file));
	return 0;
}

/* Returns a reference to the handle that is mapped at @address, or an error. */
struct kobjc_handle *kobjc_mapping_get(u64 address)
{
	struct kobjc_handle *handle = ERR_PTR(-ENOENT);
	struct vm_area_struct *vma;

	if (mmap_read_lock_killable(current->mm))
		return ERR_PTR(-EINTR);

	vma = vma_lookup(current->mm, address);
	if (vma && vma->vm_ops == &vm_operations) {
		handle = vma->vm_private_data;
		kref_get(&handle->ref);
	}
	mmap_read_unlock(current->mm);
	return handle;
}
